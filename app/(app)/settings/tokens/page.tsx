import { page } from "@/app/_server/page";
import { TokenList } from "@/components/people/token-list";
import { SettingsHeader } from "@/components/people/settings-header";

export default page("admin", () => (
  <>
    <SettingsHeader />
    <TokenList />
  </>
));
