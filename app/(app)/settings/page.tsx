import { page } from "@/app/_server/page";
import { PeopleList } from "@/components/people/people-list";
import { SettingsHeader } from "@/components/people/settings-header";

export default page("admin", () => (
  <>
    <SettingsHeader />
    <PeopleList />
  </>
));
