import { page } from "@/app/_server/page";
import { WebhookList } from "@/components/alerts/webhook-list";
import { SettingsHeader } from "@/components/people/settings-header";

export default page("admin", async ({ call }) => (
  <>
    <SettingsHeader />
    <WebhookList initial={(await call("GET /webhooks")).webhooks} />
  </>
));
