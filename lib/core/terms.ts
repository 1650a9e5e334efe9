import { messageOf } from "./errors";

/** The names of types, states, roles and statistics, as the Chinese screens have them. */
const TERMS_IN_CHINESE = new Map(
  Object.entries({
    text: "文本",
    integer: "整数",
    decimal: "定点小数",
    float: "浮点数",
    boolean: "布尔值",
    date: "日期",
    timestamp: "时间戳",
    queued: "等待中",
    running: "进行中",
    done: "已完成",
    failed: "失败",
    cancelled: "已取消",
    undone: "已撤销",
    skipped: "已跳过",
    viewer: "查看者",
    operator: "操作员",
    admin: "管理员",
    sum: "总和",
    avg: "平均值",
    min: "最小值",
    max: "最大值",
    median: "中位数",
  }),
);

export const termInChinese = (term: string): string => TERMS_IN_CHINESE.get(term) ?? term;

const CAUSES_IN_CHINESE = new Map<unknown, string>(
  Object.entries({
    ECONNREFUSED: "连接被拒绝",
    ECONNRESET: "连接被对方中断",
    ETIMEDOUT: "连接超时",
    ER_CONNECTION_TIMEOUT: "连接超时",
    EHOSTUNREACH: "无法到达该主机",
    ENETUNREACH: "网络不可达",
    ENOTFOUND: "找不到该主机",
    EAI_AGAIN: "无法解析主机名",
    ENOENT: "文件或目录不存在",
    ENOTDIR: "不是目录",
    EACCES: "没有权限",
    EPERM: "没有权限",
    DEPTH_ZERO_SELF_SIGNED_CERT: "证书是自签名的",
    CERT_HAS_EXPIRED: "证书已过期",
    ERR_TLS_CERT_ALTNAME_INVALID: "证书与主机名不符",
    ER_ACCESS_DENIED_ERROR: "用户名或密码不正确",
    ER_DBACCESS_DENIED_ERROR: "账号无权使用该数据库",
    ER_BAD_DB_ERROR: "数据库不存在",
  }),
);

/** The common failures of a network, a disk or a sign-in. Any other is quoted as its server worded it. */
export function causeInChinese(cause: unknown): string {
  return (cause instanceof Error && "code" in cause && CAUSES_IN_CHINESE.get(cause.code)) || messageOf(cause);
}
