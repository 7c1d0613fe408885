import { listCouncils, listRoles } from "../api/routes";
import { CreateCouncil, Learn, SaveRole } from "../forms/councilForms";
import { Problem } from "../ui/Problem";
import { useLoaded } from "../ui/useLoaded";
import { CouncilCard } from "./CouncilCard";
import { Page } from "./Page";

export function CouncilsPage() {
  const listing = useLoaded(listCouncils);
  const library = useLoaded(listRoles);
  const { councils, currentId } = listing.value ?? {};
  const { roles = [], presets = [] } = library.value ?? {};

  return (
    <Page
      title="Councils"
      lead="Standing members, for the questions you ask often."
      actions={
        <>
          <Learn />
          <SaveRole onDone={library.reload} />
          <CreateCouncil presets={presets} onDone={listing.reload} />
        </>
      }
    >
      <Problem message={listing.problem ?? library.problem} />
      {councils?.length === 0 && (
        <p className="rounded-sm border border-dashed border-white/15 p-8 text-center text-soft">
          No councils yet. Make one, or just ask: a council is convened to fit the question.
        </p>
      )}
      {councils?.map((council) => (
        <CouncilCard
          key={council.id}
          council={council}
          current={council.id === currentId}
          roles={roles}
          onChange={listing.reload}
        />
      ))}
    </Page>
  );
}
