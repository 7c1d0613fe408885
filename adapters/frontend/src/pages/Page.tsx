import type { ReactNode } from "react";

interface Props {
  title: string;
  lead: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, lead, actions, children }: Props) {
  return (
    <main className="relative flex-1 overflow-y-auto">
      <title>{`${title} · Council`}</title>
      <div className="mx-auto max-w-3xl space-y-6 px-4 py-8 sm:py-14">
        <div className="flex flex-wrap items-end justify-between gap-4">
          <div>
            <h1 className="font-serif text-4xl tracking-tight text-white sm:text-5xl">{title}</h1>
            <p className="mt-2 leading-relaxed text-soft">{lead}</p>
          </div>
          {actions && <div className="flex flex-wrap gap-2">{actions}</div>}
        </div>
        {children}
      </div>
    </main>
  );
}
