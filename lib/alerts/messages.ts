import type { Failure, Notice, Wording } from "@/lib/errors";
import { figure } from "@/lib/figure";
import type { ImportView } from "@/lib/imports/import-view";
import type { SourceDefinition } from "@/lib/sources/definition";
import type { Alert } from "./alert";

type Facts = Omit<Alert, "id" | "event" | "at" | "message" | "messageZh">;

/** `subject` must be the same whenever, and wherever, one event is noticed. */
function alert(event: Alert["event"], subject: string, { en, zh }: Wording, facts: Facts = {}): Alert {
  return { id: `${event}:${subject}`, event, at: new Date().toISOString(), message: en, messageZh: zh, ...facts };
}

const factsOfSource = ({ name, dataset }: SourceDefinition): Facts => ({ source: name, dataset });

function importFailed({ id, file, dataset, source }: ImportView, wording: Wording, error: Notice): Alert {
  const facts = { import: id, file, dataset, source: source ?? undefined, error: error.code };
  // An import that is retried and fails again for the same reason is not news.
  return alert("import.failed", `${id}:${error.code}`, wording, facts);
}

/** For an import that is done or has failed. */
export function importEnded(view: ImportView): Alert {
  const { id, file, dataset, source, counts, error } = view;
  const [en, zh] = [`Import ${id}, ${file} into ${dataset},`, `导入 ${id}（${file} → ${dataset}）`];
  if (error)
    return importFailed(view, { en: `${en} failed. ${error.message}`, zh: `${zh}失败。${error.messageZh}` }, error);
  const [read, rejected] = [figure(counts.read), figure(counts.rejected)];
  const facts = { import: id, file, dataset, source: source ?? undefined, ...counts };
  const wording = counts.rejected
    ? {
        en: `${en} left out ${rejected} of ${read} records.`,
        zh: `${zh}完成，${read} 条记录中有 ${rejected} 条被拒收。`,
      }
    : { en: `${en} is done. Records read: ${read}.`, zh: `${zh}完成，共读取 ${read} 条记录。` };
  return alert(counts.rejected ? "import.rejects" : "import.done", String(id), wording, facts);
}

export function afterImportFailed(view: ImportView, error: Notice): Alert {
  return importFailed(view, { en: error.message, zh: error.messageZh }, error);
}

export function fileRefused(source: SourceDefinition, file: { id: string; name: string }, error: Failure): Alert {
  const wording = {
    en: `${file.name} from ${source.name} was not imported. ${error.message}`,
    zh: `数据源 ${source.name} 的文件 ${file.name} 未能导入。${error.messageZh}`,
  };
  return alert("import.failed", file.id, wording, { ...factsOfSource(source), file: file.name, error: error.code });
}

/** Source names can be any letters, and an alert's id goes into a header. */
const episode = ({ name }: SourceDefinition, since: Date): string =>
  `${Buffer.from(name).toString("base64url").slice(0, 160)}:${since.getTime()}`;

export function sourceFailing(source: SourceDefinition, since: Date, error: Failure): Alert {
  const wording = {
    en: `The source ${source.name} is failing. ${error.message}`,
    zh: `数据源 ${source.name} 出现故障。${error.messageZh}`,
  };
  return alert("source.failing", episode(source, since), wording, { ...factsOfSource(source), error: error.code });
}

export function sourceLate(source: SourceDefinition, since: Date): Alert {
  const wording = {
    en: `The source ${source.name} is late: no file has come for over ${source.expectEveryMinutes} min.`,
    zh: `数据源 ${source.name} 已逾期：超过 ${source.expectEveryMinutes} 分钟没有收到文件。`,
  };
  return alert("source.late", episode(source, since), wording, factsOfSource(source));
}

export function testAlert(): Alert {
  return alert("test", String(Date.now()), {
    en: "This is a test from Millrace.",
    zh: "这是来自 Millrace 的测试消息。",
  });
}
