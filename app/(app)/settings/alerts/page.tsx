import { page } from "@/app/_server/page";
import { WebhookList } from "@/components/alerts/webhook-list";

export default page("admin", async ({ call }) => <WebhookList initial={(await call("GET /webhooks", {})).webhooks} />);
