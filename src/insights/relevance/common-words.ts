import { stem } from "./stem.ts";

const GRAMMAR = `a about after again all also am an and any are aren as at be because been before being both but by can
  cannot could d did didn do does doesn don each for from had has have he her here his how i if in into is isn it its
  just ll m may me might more most much must my no nor not now of on only or other our re s she should so some such t
  than that the their them then there these they this those to too us ve very was we were what when where which while
  who why will with without won would yes you your
  그 그리고 나 내 너 더 다시 및 수 것 이 이거 이것 저 좀 왜 어떻게 합니다 있습니다 없습니다 입니다 한다 있다 없다 해줘 주세요`;

const EVERYDAY = `actually add ahead allow already always another anything app approach avoid back bad best better
  branch broken bug build bump call case change check chore clean code comment commit continue correct create current
  day debug delete description detail different done edge else ensure error everything everywhere example explain fail
  failure feat feature file find fine finish first fix following function get give go going good got great handle
  happen hello help hey hi idea implement improve instead issue keep know last latest let like line link little logic
  look made main make many md mean merge move need never new next nice nothing off ok okay old once one open option
  original out over pass please possible pr problem proceed project pull push put read readme ready really refactor
  remove rename repo request revert review right run same say see seem set short show simple simplify small something
  sound start step still stop support sure take task tell test thank thing think time today tried try two typo undo
  unused up update upgrade use used using variable version via want way well work write wrong yet
  계속 감사 고마 마워 수정 추가 확인 코드 파일 테스 스트 실행 변경 문제 오류 에러 버그 작업 진행 사용 필요 커밋
  修正 追加 確認 実行 変更 問題 作業 使用 必要 続 願 コー ード ファ ァイ イル テス スト エラ ラー バグ
  继续 谢谢 修复 修改 添加 检查 代码 文件 测试 运行 问题 错误 一下 一个 可以 需要 什么 怎么 所有`;

let grammar: Set<string> | undefined;
let everyday: Set<string> | undefined;

/** Whether a word, in lower case, only holds a sentence together. */
export function isGrammar(word: string): boolean {
  grammar ??= new Set(GRAMMAR.split(/\s+/));
  return grammar.has(word);
}

/** Whether a term turns up in talk about any project. It is a list, because a small store's counts cannot show that. */
export function isEveryday(term: string): boolean {
  everyday ??= new Set(EVERYDAY.split(/\s+/).map(stem));
  return everyday.has(term) || (term.length < 3 && /^(?:\d{1,2}|[a-z])$/.test(term));
}
