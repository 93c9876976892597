import { useState } from "react";
import { useOverview } from "../api/queries";
import { useTitle } from "../app/useTitle";
import { useText } from "../i18n";
import { SiteSearch } from "../search/SiteSearch";
import { Answer } from "../ui/States";
import { Databases } from "./Databases";
import { DatabaseFlows } from "./DatabaseFlows";
import { OpenGaps } from "./OpenGaps";
import { LastUpload } from "./UploadSummary";
import { Welcome } from "./Welcome";
import "./Home.css";

export function HomePage() {
  const text = useText();
  const overview = useOverview();
  const stats = overview.data?.stats;
  useTitle();
  // The first upload turns this view into the overview, which then tells what the upload did.
  const [wasEmpty, setWasEmpty] = useState(false);
  if (stats?.jobs === 0) {
    if (!wasEmpty) setWasEmpty(true);
    return <Welcome />;
  }
  return (
    <div className="page">
      <header className="hero">
        <h1>{text.home.title}</h1>
        <SiteSearch focused />
        <p className="muted">
          {stats &&
            [text.count.tables(stats.tables), text.count.edges(stats.edges), text.count.jobs(stats.jobs)].join(" · ")}
        </p>
      </header>
      {wasEmpty && <LastUpload />}
      <Answer query={overview}>
        {({ databases, flows, sources }) => (
          <>
            {flows.length > 0 && <DatabaseFlows flows={flows} />}
            <div className="home-pair">
              <Databases databases={databases} sources={sources} />
              <OpenGaps />
            </div>
          </>
        )}
      </Answer>
    </div>
  );
}
