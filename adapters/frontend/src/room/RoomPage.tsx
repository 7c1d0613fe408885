import { useEffect } from "react";
import { enterRoom, useRoom } from "../debate/store";
import { Problem } from "../ui/Problem";
import { t } from "../words/page";
import { Room } from "./Room";

export function RoomPage({ id }: { id: string }) {
  useEffect(() => enterRoom(id), [id]);
  const heading = useRoom((room) => room.heading);
  const problem = useRoom((room) => room.problem);
  const offline = useRoom((room) => room.offline);
  const opened = useRoom((room) => room.debate.seq > 0);

  if (heading && opened && !problem) return <Room heading={heading} />;
  return (
    <main className="m-auto max-w-md space-y-4 p-5">
      <h1 className="font-serif text-3xl text-white">
        {problem ? t("UI.cannot_open") : t("UI.opening")}
      </h1>
      <Problem message={problem} />
      {offline && !problem && <p role="status">{t("UI.trying_again")}</p>}
    </main>
  );
}
