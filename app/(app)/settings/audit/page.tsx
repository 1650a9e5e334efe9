import { page } from "@/app/_server/page";
import { AuditLog } from "@/components/people/audit-log";
import { SettingsHeader } from "@/components/people/settings-header";

export default page("admin", () => (
  <>
    <SettingsHeader />
    <AuditLog />
  </>
));
