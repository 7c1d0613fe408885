import { listRoles } from "../api/routes";
import type { Role } from "../api/shapes";
import { DeleteRole, SaveRole } from "../forms/roleForms";
import { Problem } from "../ui/Problem";
import { useLoaded } from "../ui/useLoaded";
import { t } from "../words/page";
import { Empty, Part, ROWS } from "./Listing";
import { Page } from "./Page";

export function RolesPage() {
  const { value, problem, reload } = useLoaded(listRoles);
  const saved = value?.roles.filter((role) => role.custom);

  return (
    <Page
      title={t("HELP.roles")}
      lead={t("UI.roles_lead")}
      actions={<SaveRole roles={value?.roles ?? []} onDone={reload} />}
    >
      <Problem message={problem} />
      {saved?.length === 0 && <Empty>{t("UI.no_roles")}</Empty>}
      {saved && saved.length > 0 && (
        <Part title={t("ROLE.list_title")}>
          <ul className={ROWS}>
            {saved.map((role) => (
              <Saved key={role.key} roles={value?.roles ?? []} role={role} onChange={reload} />
            ))}
          </ul>
        </Part>
      )}
      {value && (
        <Part title={t("UI.built_in")}>
          <ul className={ROWS}>
            {value.roles.map((role) => !role.custom && <BuiltIn key={role.key} {...{ role }} />)}
          </ul>
        </Part>
      )}
    </Page>
  );
}

function Saved({ role, roles, onChange }: { role: Role; roles: Role[]; onChange: () => void }) {
  return (
    <li className="flex items-start gap-1 py-3 pe-2 ps-4">
      <div className="min-w-0 flex-1 space-y-1" dir="auto">
        <p className="font-medium text-white" dir="auto">
          {role.title}
        </p>
        <p className="text-[13px] whitespace-pre-wrap text-soft" dir="auto">
          {role.brief}
        </p>
      </div>
      <SaveRole role={role} roles={roles} onDone={onChange} />
      <DeleteRole role={role} onDone={onChange} />
    </li>
  );
}

function BuiltIn({ role: { title, focus, brief, styleAfter } }: { role: Role }) {
  return (
    <li>
      <details>
        <summary className="px-4 py-2.5 -outline-offset-2 marker:text-dim hover:bg-white/4">
          <span className="mx-1 font-medium text-white">{title}</span>{" "}
          <span className="text-[13px] text-soft">{focus}</span>
        </summary>
        <div className="space-y-1 px-4 pb-3 text-[13px] leading-relaxed text-soft">
          {styleAfter && <p className="italic">{t("ROLE.style", { thinker: styleAfter })}</p>}
          <p>{brief}</p>
        </div>
      </details>
    </li>
  );
}
