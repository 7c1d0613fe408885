import { Target, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { Role, SeatedCouncil, View } from "../api/shapes";
import { CommandButton } from "../forms/CommandButton";
import { AddMember, DeleteCouncil, EditCouncil, EditMember } from "../forms/councilForms";
import { Vote } from "../forms/debateForms";
import { showView } from "../forms/ViewDialog";
import { coloured, dotted } from "../ui/format";
import { t } from "../words/page";

interface Props {
  council: SeatedCouncil;
  current: boolean;
  /** It has just been made here, so it is brought into view. */
  isNew: boolean;
  roles: Role[];
  onChange: () => void;
}

export function CouncilCard({ council, current, isNew, roles, onChange: reload }: Props) {
  const card = useRef<HTMLElement>(null);
  const [warnings, setWarnings] = useState<string[]>([]);
  useEffect(() => {
    if (!isNew) return;
    card.current?.focus({ preventScroll: true });
    card.current?.scrollIntoView({ block: "nearest" });
  }, [isNew]);

  function onChange(view: View) {
    setWarnings(view.warnings ?? []);
    reload();
  }

  const given = { council: council.id };
  const titleOf = (key: string) => roles.find((role) => role.key === key)?.title;
  return (
    <section
      ref={card}
      tabIndex={-1}
      aria-label={council.name}
      className={`scroll-my-4 rounded-sm border bg-panel ${current ? "border-gold/40" : "border-line"}`}
    >
      <header className="flex items-start justify-between gap-3 p-4">
        <div className="min-w-0">
          <h2 className="font-serif text-2xl text-white" dir="auto">
            {council.name}
          </h2>
          <p className="text-soft">
            {dotted(council.topic, t(`COUNTED_BY.${council.votingMethod}`))}
          </p>
        </div>
        {current ? (
          <span className="caps pt-2 text-gold">{t("ROSTER.current")}</span>
        ) : (
          <CommandButton command="use" options={given} onDone={onChange}>
            {t("UI.make_current")}
          </CommandButton>
        )}
      </header>
      <ul className="divide-y divide-line border-y border-line">
        {council.members.map((member, seat) => (
          <li key={member.name} className="flex items-center gap-1 py-2.5 pe-2 ps-4">
            <div
              style={coloured(council.agents[seat]?.colour ?? "gray")}
              className="min-w-0 flex-1 border-s-3 border-(--member) ps-3"
            >
              <p>
                <span className="me-2 font-medium text-white" dir="auto">
                  {member.name}
                </span>{" "}
                <span className="caps">
                  {dotted(
                    titleOf(member.role) !== member.name && titleOf(member.role),
                    member.weight !== 1 && t("ROSTER.weight", { weight: member.weight }),
                    member.model,
                  )}
                </span>
              </p>
              <p className="text-[13px] text-soft" dir="auto">
                {member.perspective}
              </p>
            </div>
            <EditMember {...{ council, member, roles }} onDone={onChange} />
            <CommandButton
              command="remove"
              options={{ ...given, name: member.name }}
              onDone={onChange}
              tone="quiet"
              icon={X}
              aria-label={t("UI.remove", { name: member.name })}
            />
          </li>
        ))}
        {council.members.length === 0 && (
          <li className="px-4 py-3 text-dim">{t("UI.no_members")}</li>
        )}
      </ul>
      <div aria-live="polite" className="space-y-1 px-4 pt-3 text-[13px] text-gold empty:p-0">
        {warnings.map((warning) => (
          <p key={warning}>⚠ {warning}</p>
        ))}
      </div>
      <div className="flex flex-wrap gap-x-2 px-2 py-3">
        <AddMember council={council} roles={roles} onDone={onChange} />
        {council.members.length > 0 && <Vote given={given} />}
        {council.members.length > 0 && (
          <CommandButton
            command="show"
            options={given}
            onDone={showView}
            icon={Target}
            tone="quiet"
          >
            {t("UI.track_record")}
          </CommandButton>
        )}
        <EditCouncil council={council} onDone={onChange} />
        <DeleteCouncil council={council} onDone={onChange} />
      </div>
    </section>
  );
}
