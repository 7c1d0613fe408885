import { useState } from "react";
import { listCouncils, listRoles } from "../api/routes";
import { CreateCouncil } from "../forms/councilForms";
import { Problem } from "../ui/Problem";
import { useLoaded } from "../ui/useLoaded";
import { t } from "../words/page";
import { CouncilCard } from "./CouncilCard";
import { Empty } from "./Listing";
import { Page } from "./Page";

export function CouncilsPage() {
  const listing = useLoaded(listCouncils);
  const library = useLoaded(listRoles);
  const { councils, currentId } = listing.value ?? {};
  const { roles = [], presets = [] } = library.value ?? {};
  const [older, setOlder] = useState<string[]>();

  function created() {
    setOlder(councils?.map(({ id }) => id));
    listing.reload();
  }

  return (
    <Page
      title={t("ROSTER.title")}
      lead={t("UI.councils_lead")}
      actions={<CreateCouncil presets={presets} onDone={created} />}
    >
      <Problem message={listing.problem ?? library.problem} />
      {councils?.length === 0 && <Empty>{t("UI.no_councils")}</Empty>}
      {councils?.map((council) => (
        <CouncilCard
          key={council.id}
          council={council}
          current={council.id === currentId}
          isNew={council.id === currentId && older?.includes(council.id) === false}
          roles={roles}
          onChange={listing.reload}
        />
      ))}
    </Page>
  );
}
