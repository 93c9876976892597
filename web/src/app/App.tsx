import { MapPinOff } from "lucide-react";
import { type ComponentType, useEffect } from "react";
import { useSession } from "../api/queries";
import { useText } from "../i18n";
import { Boundary } from "../ui/Boundary";
import { Empty } from "../ui/States";
import { Alerts } from "./Alerts";
import { Link } from "./Link";
import { usePath } from "./router";
import { prepareDrawing, routes } from "./routes";
import { SignIn } from "./SignIn";
import { TopBar } from "./TopBar";

export function App() {
  const path = usePath();
  const session = useSession().data;
  const locked = session !== undefined && session.required && !session.read;
  const Page: ComponentType = locked || path === "/sign-in" ? SignIn : (routes[path] ?? NoSuchPage);

  // Whoever starts to type or click is about to open a graph.
  useEffect(() => {
    for (const type of ["keydown", "pointerdown"]) addEventListener(type, prepareDrawing, { once: true });
  }, []);

  return (
    <>
      <TopBar locked={locked} />
      {!locked && <Alerts />}
      <main key={path} id="content" tabIndex={-1}>
        <Boundary>
          <Page />
        </Boundary>
      </main>
    </>
  );
}

function NoSuchPage() {
  const text = useText();
  return (
    <Empty icon={MapPinOff} heading="h1" title={text.states.noPage} advice={text.states.searchInstead}>
      <Link className="button" to="/">
        {text.nav.home}
      </Link>
    </Empty>
  );
}
