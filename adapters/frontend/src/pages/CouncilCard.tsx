import { X } from "lucide-react";
import type { Role, SeatedCouncil } from "../api/shapes";
import { CommandButton } from "../forms/CommandButton";
import { AddMember, DeleteCouncil } from "../forms/councilForms";
import { Vote } from "../forms/debateForms";
import { coloured, dotted } from "../ui/format";

interface Props {
  council: SeatedCouncil;
  current: boolean;
  roles: Role[];
  onChange: () => void;
}

export function CouncilCard({ council, current, roles, onChange }: Props) {
  const given = { council: council.id };
  const titleOf = (key: string) => roles.find((role) => role.key === key)?.title ?? key;
  return (
    <section
      aria-label={council.name}
      className={`rounded-sm border bg-panel ${current ? "border-gold/40" : "border-line"}`}
    >
      <header className="flex items-start justify-between gap-3 p-4">
        <div className="min-w-0">
          <h2 className="font-serif text-2xl text-white">{council.name}</h2>
          <p className="text-soft">{dotted(council.topic, `${council.votingMethod} voting`)}</p>
        </div>
        {current ? (
          <span className="caps pt-2 text-gold">Current</span>
        ) : (
          <CommandButton command="use" options={given} onDone={onChange}>
            Make current
          </CommandButton>
        )}
      </header>
      <ul className="divide-y divide-line border-y border-line">
        {council.members.map(({ name, role, perspective, weight, model }, seat) => (
          <li key={name} className="flex items-center justify-between gap-3 py-2.5 pr-2 pl-4">
            <div
              style={coloured(council.agents[seat]?.colour ?? "gray")}
              className="min-w-0 border-l-3 border-(--member) pl-3"
            >
              <p>
                <span className="mr-2 font-medium text-white">{name}</span>{" "}
                <span className="caps">
                  {dotted(
                    titleOf(role) !== name && titleOf(role),
                    weight !== 1 && `weight ${weight}`,
                    model,
                  )}
                </span>
              </p>
              <p className="text-[13px] text-soft">{perspective}</p>
            </div>
            <CommandButton
              command="remove"
              options={{ ...given, name }}
              onDone={onChange}
              tone="quiet"
              icon={X}
              aria-label={`Remove ${name}`}
            />
          </li>
        ))}
        {council.members.length === 0 && <li className="px-4 py-3 text-dim">No members yet.</li>}
      </ul>
      <div className="flex flex-wrap gap-2 px-4 py-3">
        <AddMember council={council} roles={roles} onDone={onChange} />
        {council.members.length > 0 && <Vote given={given} />}
        <DeleteCouncil council={council} onDone={onChange} />
      </div>
    </section>
  );
}
