import { type Failure, messageOf, MillraceError } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format-count";
import { causeInChinese } from "@/lib/core/terms";

/** Failures that say nothing about the file, which therefore stays in the inbox. */
export function leavesFileInInbox({ code, kind }: Failure): boolean {
  return (
    kind === "unavailable" || /^(AFTER_IMPORT_|LOOKUP_|SOURCE_|STORE_|SECRET_|DATASET_|NAME_|FILE_GONE$)/.test(code)
  );
}

export const sourceNotFound = (name: string): MillraceError =>
  new MillraceError("SOURCE_NOT_FOUND", {
    en: `There is no source "${name}".`,
    zh: `没有名为“${name}”的数据源。`,
    remedies: [{ name: "listSources" }],
    kind: "notFound",
  });

const SECRETS = {
  password: { en: "password", zh: "密码" },
  privateKey: { en: "private key", zh: "私钥" },
  passphrase: { en: "passphrase", zh: "私钥口令" },
};

export type SecretName = keyof typeof SECRETS;

export const secretNeeded = (secret: SecretName): MillraceError =>
  new MillraceError("SOURCE_SECRET_NEEDED", {
    en: `Enter the ${SECRETS[secret].en} again: *** only stands for a stored secret while the server and the account stay the same.`,
    zh: `请重新输入${SECRETS[secret].zh}：只有服务器和账号不变时，*** 才代表已保存的内容。`,
    remedies: [{ name: `source.${secret}` }],
  });

export const ownData = (folder: string): MillraceError =>
  new MillraceError("SOURCE_OWN_DATA", {
    en: `${folder} is part of Millrace's own data folder. Choose a folder outside it.`,
    zh: `${folder} 位于 Millrace 自己的数据目录内。请选择该目录之外的文件夹。`,
  });

export const unreachable = (place: string, cause: unknown): MillraceError =>
  new MillraceError("SOURCE_UNREACHABLE", {
    en: `The connection to ${place} failed (${messageOf(cause)}). Check the address, the server and any firewall between. The files stay where they are.`,
    zh: `与 ${place} 的连接失败（${causeInChinese(cause)}）。请检查地址、服务器及中间的防火墙。文件保持原位。`,
    cause,
  });

export const loginRefused = (place: string, user: string): MillraceError =>
  new MillraceError("SOURCE_LOGIN_REFUSED", {
    en: `${place} refused the sign-in of "${user}". Check the user name and the password or key.`,
    zh: `${place} 拒绝了“${user}”的登录。请检查用户名以及密码或私钥。`,
  });

export const tlsMismatch = (place: string, reply: string): MillraceError =>
  new MillraceError("SOURCE_TLS_MISMATCH", {
    en: `${place} answered "${reply}". Use ftps:// if the server asks for encryption, and ftp:// if it has none.`,
    zh: `${place} 回复“${reply}”。服务器要求加密时请用 ftps://，不支持加密时请用 ftp://。`,
  });

export const DATASET_GONE = "SOURCE_DATASET_GONE";

export const datasetGone = (dataset: string): MillraceError =>
  new MillraceError(DATASET_GONE, {
    en: `The dataset "${dataset}" was dropped, so files wait in the inbox. Create it again, with the key and settings that it needs, or give this source another dataset.`,
    zh: `数据集“${dataset}”已被删除，文件将留在收件箱中等待。请重新创建该数据集并设好所需的唯一键等设置，或为此数据源另选一个数据集。`,
  });

export const FILES_FAILED = "SOURCE_FILES_FAILED";

export const filesFailed = (count: number): MillraceError =>
  new MillraceError(FILES_FAILED, {
    en: `${formatCount(count)} ${count === 1 ? "file" : "files"} could not be imported.`,
    zh: `有 ${formatCount(count)} 个文件无法导入。`,
  });

export const badPrivateKey = (cause: unknown): MillraceError =>
  new MillraceError("SOURCE_BAD_KEY", {
    en: `The private key cannot be read (${messageOf(cause)}). Enter the whole text of the key file, and its passphrase if it has one.`,
    zh: `无法读取私钥（${causeInChinese(cause)}）。请填写私钥文件的全文，如有口令请一并填写。`,
    remedies: [{ name: "source.privateKey" }, { name: "source.passphrase" }],
  });

export const badHostKey = (): MillraceError =>
  new MillraceError("SOURCE_BAD_HOST_KEY", {
    en: "The host key is neither a SHA256 fingerprint nor a public key. Leave it empty and test the connection, which shows the server's own.",
    zh: "主机密钥既不是 SHA256 指纹，也不是公钥。请将其留空并测试连接，即可看到服务器的指纹。",
  });

export const badCertificate = (): MillraceError =>
  new MillraceError("SOURCE_BAD_CERTIFICATE", {
    en: "The certificate cannot be read. Give its whole text, from -----BEGIN CERTIFICATE----- on.",
    zh: "无法读取证书。请填入从 -----BEGIN CERTIFICATE----- 开始的完整文本。",
  });

export const patternNamesFolder = (pattern: string): MillraceError =>
  new MillraceError("SOURCE_BAD_PATTERN", {
    en: `${pattern} would match nothing, because a source looks at the files of one folder. Make that folder the inbox, and give only a name such as *.csv.`,
    zh: `${pattern} 匹配不到任何文件，因为数据源只查看一个目录中的文件。请把该目录设为收件箱，这里只填 *.csv 这样的文件名。`,
  });

export const hostKeyUnknown = (place: string, fingerprint: string): MillraceError =>
  new MillraceError("SOURCE_HOST_KEY_UNKNOWN", {
    en: `${place} identifies itself as ${fingerprint}. If its owner confirms that, trust this host key.`,
    zh: `${place} 的主机密钥指纹为 ${fingerprint}。经其管理员确认后，请信任此主机密钥。`,
    remedies: [{ name: "source.hostKey", value: fingerprint }],
    details: { fingerprint, trust: { hostKey: fingerprint } },
  });

export const hostKeyChanged = (place: string, fingerprint: string): MillraceError =>
  new MillraceError("SOURCE_HOST_KEY_CHANGED", {
    en: `${place} identifies itself as ${fingerprint}, which is not the source's host key, so no password was sent. Change the host key only if the server's owner confirms the new one.`,
    zh: `${place} 的主机密钥指纹为 ${fingerprint}，与该数据源的主机密钥不符，因此未发送密码。请仅在服务器管理员确认新密钥后再修改。`,
    remedies: [{ name: "source.hostKey" }],
  });

export const certificateUntrusted = (place: string, cause: unknown, details?: Record<string, unknown>): MillraceError =>
  new MillraceError("SOURCE_CERTIFICATE_UNTRUSTED", {
    en: `The certificate of ${place} is not trusted (${messageOf(cause)}), so no password was sent. If its owner confirms it, set it as the source's trusted certificate.`,
    zh: `${place} 的证书不受信任（${causeInChinese(cause)}），因此未发送密码。经其管理员确认后，请将它设为该数据源的信任证书。`,
    remedies: [{ name: "source.certificate" }],
    details,
  });

export const REFUSED = "SOURCE_REFUSED";

/** The server works, but will not do this to this path. */
export const refused = (path: string, cause: unknown): MillraceError =>
  new MillraceError(REFUSED, {
    en: `Access to ${path} was refused (${messageOf(cause)}). Check that it exists and that the account may use it.`,
    zh: `访问 ${path} 被拒绝（${causeInChinese(cause)}）。请确认它存在，且该账号有权使用。`,
    cause,
  });

export const sizeMismatch = (file: string): MillraceError =>
  new MillraceError(REFUSED, {
    en: `The server lists ${file}, but gives another size for it when asked, or none. Check that the account may read it.`,
    zh: `服务器列出了 ${file}，但单独查询时给出的大小不同或拒绝回答。请确认该账号有权读取它。`,
  });

export const CHANGED = "SOURCE_FILE_CHANGED";

export const fileChanged = (file: string): MillraceError =>
  new MillraceError(CHANGED, {
    en: `${file} changed or went away after the inbox was listed. The next poll checks it again.`,
    zh: `列出收件箱之后，${file} 发生了变化或已不存在。下次轮询会重新查看。`,
  });

export const cannotFollow = (file: string): MillraceError =>
  new MillraceError("FILE_CANNOT_GROW", {
    en: `${file} cannot be followed: only text with one record after another can, such as a log, CSV or JSON Lines. Leave it out with the source's pattern.`,
    zh: `无法跟踪 ${file}：只能跟踪逐条追加记录的文本文件，如日志、CSV 或 JSON Lines。请调整数据源的文件名规则将其排除。`,
  });

export const recordUnfinished = (): MillraceError =>
  new MillraceError("RECORD_UNFINISHED", {
    en: "Its last record is not complete yet. It is imported once its line ends, or the file is rotated.",
    zh: "最后一条记录尚未写完，待该行结束或文件轮转后再导入。",
  });

export const shortDownload = (file: string, received: number, size: number): MillraceError =>
  new MillraceError("SOURCE_SHORT_DOWNLOAD", {
    en: `${received} bytes of ${file} arrived, but it has ${size}. It stays in the inbox for the next poll.`,
    zh: `${file} 应有 ${size} 字节，但收到 ${received} 字节。文件留在收件箱，等待下次轮询。`,
  });

export const tooManyFiles = (limit: number): MillraceError =>
  new MillraceError("SOURCE_TOO_MANY_FILES", {
    en: `The inbox holds over ${formatCount(limit)} files. Move old ones to another folder.`,
    zh: `收件箱中的文件超过 ${formatCount(limit)} 个。请把旧文件移到其他文件夹。`,
  });

export const listingCutShort = (): MillraceError =>
  new MillraceError("SOURCE_LISTING_CUT", {
    en: "The server lists only part of the inbox, so some files cannot be seen. Move old files to another folder, or have its owner raise the limit (LimitRecursion in Pure-FTPd).",
    zh: "服务器只列出了收件箱的一部分，有些文件无法看到。请把旧文件移到其他文件夹，或请管理员调高上限（Pure-FTPd 的 LimitRecursion）。",
  });
