import { ViewDialog } from "./forms/ViewDialog";
import { AskPage } from "./pages/AskPage";
import { CouncilsPage } from "./pages/CouncilsPage";
import { HistoryPage } from "./pages/HistoryPage";
import { Navigation } from "./pages/Navigation";
import { SignInPage } from "./pages/SignInPage";
import { RoomPage } from "./room/RoomPage";
import { NoticeStrip } from "./session/NoticeStrip";
import { useRoute } from "./session/route";
import { tokenFor, useTokens } from "./session/tokens";

const PAGES = { ask: AskPage, councils: CouncilsPage, history: HistoryPage };

export function App() {
  const route = useRoute();
  const debate = route.page === "debate" ? route.debate : undefined;
  const token = useTokens((tokens) => tokenFor(tokens, debate));
  if (!token) return <SignInPage />;

  const Page = route.page !== "debate" && PAGES[route.page];
  return (
    <div key={token} className="flex h-dvh flex-col print:block print:h-auto">
      <Navigation />
      <NoticeStrip />
      {Page && <Page />}
      {debate && <RoomPage key={debate} id={debate} />}
      <ViewDialog />
    </div>
  );
}
