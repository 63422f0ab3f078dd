/** Tells the words of a sentence about a password from the password: "is visible", but "is swordfish". */

/**
 * Mostly the words that the commit messages of at least 11 of 20 open-source projects share, without those that an
 * ending gives away and those that people choose as passwords.
 */
const COMMON = new Set(
  `able about above absolute abstract accept access accidental account accurate across actual adapter add additional
  address adjust advantage affect after again against algorithm alias align allocate allow almost alone along
  alphanumeric already also alternate although always amount analysis another anymore anyone anything anyway
  anywhere app appear append approach appropriate arbitrary argon args around array artifact assert assign assume
  async atomic attack attempt attribute auth auto autofill automatic avoid aware away back background backward badge
  base bash basic bcrypt bearer became because become been before behave behavior behaviour behind being belong
  below benchmark benefit best beta better between binary bind bits blank block body bool boolean both boundary
  bounds branch break breakage bring broke broken browser buffer bug build built bump bunch button byte bytea cache
  calculate call callback came candidate cannot capture care case cast catch caught cause certain certificate chain
  challenge change changelog char character charset check child children choose chore chosen clarify clash class
  clause clean cleanup clear cleartext client clone close code codebase color column combine come comma command
  commit common compare comparison compat compile complete complex concept concrete conditional config configure
  conflict consider consistency console const constraint construct consume contain context continue control convert
  cookie copy copyright core correct could count couple course cover coverage crash create credential cross custom
  customer data date day dead debug decide decode deep default defer define delete demonstrate depend dependency
  deprecate deps describe design despite detail detect determine developer dialog diff differ difficult digest digit
  direct disk display distinct docker docs does doing domain done dot down download downstream drawn drop dummy dump
  duplicate dynamic each earlier easier easy echo edge edit editor effect either eliminate else elsewhere email
  empty encode encourage end endpoint enforce engine enough ensure entire entry enum equal error escape even ever
  every everyone everywhere exact example except exchange exclude execute exist exit expand expect experimental
  expire expiry explain explicit export expose extend external extra extract fact fail failure fake fall fallback
  false fast fatal favor feat feature feedback fetch fewer field figure file filename filter final find fine finish
  first five fix fixup flag flaky flow flush folder follow force forget forgot forgotten fork form format formatter
  forward found four frame framework free from front full fully func further future general generate generator
  generic get give given global goal going gone good grammar grant great group guard guess guide hack hand handle
  happen hard hash have head held help here hidden hide high highlight hint history home honor hook hope host
  hostname however html http human idea ideal identical identifier ignore image impact implicit import improve
  include incomplete incorrect increase index indicate individual infinite info init initial inline inner input
  insecure inside install instead integer interface internal into introduce invalid invoke issue item iterate
  iterator itself job join json just keep kept key keyword kind know known label lack language large last late
  latest latter layer layout lazy lead leak least leave left legacy length less let letter level library license
  like limit line link lint list literal little live load local locale localhost lock log logger logic login logon
  long look lookup loop lost lot lower lowercase machine made mail main maintain major make manage manifest manual
  many map mark markdown match matrix matter maximum maybe mean mechanism member merge message meta metadata meter
  method might minimal minimum minor mismatch mistake mock modal mode model modern modify module more most move much
  multi multiple must name namespace near necessary network never newer newline next nice nobody none normal note
  nothing notice nowhere null number numeric object obsolete occur offer official offset often okay older omit once
  one open operator optional order origin original other otherwise output outside over overall overhead overridden
  override overwrite owner package page pair paragraph parallel param parameter parse part partial particular party
  pass password paste patch path pattern payload people perf perform period person pick pipeline place placeholder
  plain plaintext platform please plugin plus point policy pool port post potential practice prefer prefix prepare
  pretty primary print prior private problem problematic process produce program progress project prompt propagate
  proper property protect protocol prove provide proxy public publish pull purpose push query quick quite quote race
  raise random range rate rather reach read readme ready real reason record recover reduce refactor refer reflect
  refresh refs regex register registry regular reject release remain remote removal render repo request require
  reset resolve resource respect respond response rest result reuse reverse revert right robust room rotate round
  route rule run runner runtime safe safety said salt same sample save say scenario schema scheme scope screen
  script scrypt search second secure seem seen select self semantics semver send sense sent separate separator serve
  service session set setup several share shell ship short should show shown side sign signal signature similar
  simple simplify since single sit site size skip slash slice slight slow small socket some someone something
  sometimes soon sort source space spec special specific specify spelled spelt split stack stale standard start
  startup state static status stay stderr stdin stdlib step still stop storage store strange strategy stray stream
  strength strict strip strong structure stuff style success such suffix suggest suite summary support suppress sure
  surface swap switch symbol sync syntax system tag take taken target task team tell template temporary tenant term
  terminal testcase text than thanks that theft their them themselves then there therefore these they thing think
  third this those though thought thread three through throw thrown thus time timeout timestamp tiny title together
  toggle token told took tool total touch towards trace track transform treat tree trigger trim trivial true trust
  try turn tweak twice type typed typo under understand unicode unique unit unix unknown unlock unset until update
  upgrade upload upon uppercase upstream url usage use user username using util valid validate validator value var
  varchar vault verbose verify very view viewer wait want warn way weak website weird well went were what whatever
  when whenever where wherever whether which while whitespace whole whose wide widget width wildcard will windows
  with within without word work workaround workflow world worse worst would wrap wrapper write written wrong yaml
  year yield your zero`.split(/\s+/),
);

/** Participles, adverbs, adjectives and abstract nouns. */
const ENDING =
  /^[a-z]{2,}(?:ed|(?<![flm]|mi)ly|ally|ble|less|ive|ory|ous|ful|ent|ant|ion|ity|ness|[ae]nce|ize|ical|[rt]ic|like|[a-z]ing)s?$/;
const AFFIXES = [/s$/, /es$/, /e(?:rs?|st)$|ors?$/, /(?<=e)(?:rs?|st)$/, /^(?:un|in|re|pre|non)/];

function isCommon(word: string): boolean {
  if (COMMON.has(word) || ENDING.test(word)) return true;
  return COMMON.has(word.replace(/ies$/, "y")) || AFFIXES.some((affix) => COMMON.has(word.replace(affix, "")));
}

/** An identifier's words and numbers, in lower case. */
function partsOf(value: string): string[] {
  return (value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []).map((part) => part.toLowerCase());
}

/** An everyday word, an abbreviation, or a compound or identifier made of such: `case-sensitive`, `UserStr`. */
export function isPlainWord(value: string): boolean {
  if (!/^[A-Za-z][A-Za-z_'/-]*$/.test(value)) return false;
  if (/^[A-Z]{1,6}$|^Secret[A-Z]/.test(value)) return true;
  const parts = partsOf(value);
  const words = parts.filter((part) => part.length >= 4);
  // Random letters fall into many short parts.
  return words.length === 0 ? parts.length <= 3 : words.every(isCommon) || ENDING.test(words.at(-1) ?? "");
}

/** Even a short random value falls into many small parts, none of them a word: `qSGyXqYsQnyz`, `7f3k-22xq-91mm`. */
export function isScrambled(value: string): boolean {
  const parts = partsOf(value);
  const [fewest, longest] = value.length >= 12 ? [4, 4] : [5, 3];
  if (value.length < 8 || parts.length < fewest || parts.join("").length > parts.length * longest) return false;
  // Short parts that can be spoken are an identifier's: `runAsNonRoot`.
  const unspoken = parts.filter((part) => !/[aeiouy]/.test(part));
  return unspoken.length >= 2 && !parts.some((part) => part.length >= 4 && isCommon(part));
}
