const SECRET_FILES = [
  /^\.env([.\-_].*|rc(\..*)?)?$/,
  /^\.(npmrc|yarnrc\.yml|pypirc|netrc|pgpass|my\.cnf|htpasswd|git-credentials|dockercfg|s3cfg|boto|vault-token|dev\.vars)$/,
  /^(_netrc|kubeconfig|auth\.json|local\.settings\.json|(keystore|key|local)\.properties|wp-config\.php)$/,
  /^id_(rsa|dsa|ecdsa|ed25519)[\w-]*$/,
  /\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|ovpn|kubeconfig|tfvars(\.json)?|tfstate(\..*)?)$/,
  /(^|[._-])(credentials?|secrets?|service[_-]?account|adminsdk)([._-][\w.-]*)?\.(json|ya?ml|toml|ini|xml|txt|csv|cfg|conf|properties)$/,
  /^\.?(credentials|secrets?|token(\.json|\.txt)?)$/,
];
const SECRET_FOLDERS = /(^|\/)(\.aws|\.ssh|\.gnupg|\.kube|\.secrets)\/|(^|\/)\.docker\/config\.json$/;
/** These show which settings there are, and are meant to be committed. */
const TEMPLATE = /[._-](example|sample|template|dist)(\.\w+)?$/;

/** Whether a file's name says that it holds secrets. */
export function isSecretFile(path: string): boolean {
  const lower = path.toLowerCase();
  const name = lower.slice(lower.lastIndexOf("/") + 1);
  return !TEMPLATE.test(name) && (SECRET_FOLDERS.test(lower) || SECRET_FILES.some((pattern) => pattern.test(name)));
}
