import { ViewDialog } from "./forms/ViewDialog";
import { AskPage } from "./pages/AskPage";
import { CouncilsPage } from "./pages/CouncilsPage";
import { DocumentsPage } from "./pages/DocumentsPage";
import { HistoryPage } from "./pages/HistoryPage";
import { Navigation } from "./pages/Navigation";
import { QuickAnswerPage } from "./pages/QuickAnswerPage";
import { RolesPage } from "./pages/RolesPage";
import { SettingsPage } from "./pages/SettingsPage";
import { SignInPage } from "./pages/SignInPage";
import { UsagePage } from "./pages/UsagePage";
import { RoomPage } from "./room/RoomPage";
import { NoticeStrip } from "./session/NoticeStrip";
import { type Route, useRoute } from "./session/route";
import { tokenFor, useTokens } from "./session/tokens";
import { useWorkspaceLanguage } from "./words/useWorkspaceLanguage";

const PAGES = {
  ask: AskPage,
  councils: CouncilsPage,
  roles: RolesPage,
  documents: DocumentsPage,
  usage: UsagePage,
  settings: SettingsPage,
};

export function App() {
  const route = useRoute();
  const debate = route.page === "debate" ? route.debate : undefined;
  const token = useTokens((tokens) => tokenFor(tokens, debate));
  useWorkspaceLanguage(token);
  if (!token) return <SignInPage />;

  return (
    <div key={token} className="flex h-dvh flex-col print:block print:h-auto">
      <Navigation />
      <NoticeStrip />
      <Shown route={route} />
      <ViewDialog />
    </div>
  );
}

function Shown({ route }: { route: Route }) {
  if (route.page === "debate") return <RoomPage key={route.debate} id={route.debate} />;
  if (route.page === "answer") return <QuickAnswerPage key={route.answer} id={route.answer} />;
  if (route.page === "history") return <HistoryPage search={route.search} offset={route.offset} />;
  const Page = PAGES[route.page];
  return <Page />;
}
