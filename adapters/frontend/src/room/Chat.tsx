import { ArrowDown } from "lucide-react";
import type { Heading } from "../api/routes";
import { debateStatus } from "../debate/status";
import { useDebateWords, useRoom } from "../debate/store";
import { Feed } from "../feed/Feed";
import { Button } from "../ui/Button";
import { Scroller } from "../ui/Scroller";
import { t } from "../words/page";
import { Composer } from "./Composer";
import { useFollowing } from "./useFollowing";
import { useInternalDebate } from "./useInternalDebate";

interface Props {
  heading: Heading;
  className: string;
}

export function Chat({ heading, className }: Props) {
  const [internal, setInternal] = useInternalDebate();
  const status = useRoom((room) =>
    room.offline ? t("UI.reconnecting") : debateStatus(t, room.debate),
  );
  const { marks } = useDebateWords();
  const { scrollRef, contentRef, onScroll, behind, catchUp } = useFollowing();

  return (
    <div className={`min-w-0 flex-1 print:block! ${className}`}>
      <div className="flex h-9 shrink-0 items-center gap-3 border-b border-line px-4 lg:h-11 short:h-8 print:hidden">
        <h1 className="caps shrink-0 max-lg:sr-only">{t("UI.chat_title")}</h1>
        <p role="status" className="line-clamp-2 min-w-0 flex-1 text-xs leading-3.5 text-gold">
          {status}
        </p>
        <button
          type="button"
          role="switch"
          aria-checked={internal}
          onClick={() => setInternal(!internal)}
          className="group flex h-8 shrink-0 items-center gap-2 text-xs text-soft"
        >
          <span className="text-end max-sm:w-22 max-sm:text-[11px] max-sm:leading-3">
            {t("UI.internal")}
          </span>
          <span className="h-4 w-7 rounded-full bg-white/25 p-0.5 group-aria-checked:bg-green">
            <span className="block size-3 rounded-full bg-white group-aria-checked:ms-3 motion-safe:transition-[margin]" />
          </span>
        </button>
      </div>
      <div className="relative flex min-h-14 flex-1 flex-col print:block">
        <Scroller ref={scrollRef} onScroll={onScroll} label={t("UI.the_debate")}>
          <div
            ref={contentRef}
            {...marks}
            className="@container mx-auto max-w-4xl space-y-4 p-4 sm:px-6 sm:py-5"
          >
            <Feed heading={heading} />
          </div>
        </Scroller>
        {behind && (
          <Button
            icon={ArrowDown}
            onClick={catchUp}
            className="absolute end-5 bottom-3 bg-raised! shadow-lg"
          >
            {t("UI.latest")}
          </Button>
        )}
      </div>
      <Composer debateId={heading.debateId} onActed={catchUp} />
    </div>
  );
}
