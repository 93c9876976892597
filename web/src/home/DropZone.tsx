import { useMutation } from "@tanstack/react-query";
import { Upload as UploadIcon } from "lucide-react";
import { type ChangeEvent, useEffect, useState } from "react";
import { queries } from "../api/client";
import { useSession } from "../api/queries";
import { Link } from "../app/Link";
import { useText } from "../i18n";
import { classes } from "../ui/classes";
import { Loading } from "../ui/States";
import { chosenFiles, droppedFiles, ingest, type Upload } from "./upload";
import { UploadSummary } from "./UploadSummary";

/** Takes files dropped anywhere in the window, or chosen. */
export function DropZone() {
  const { welcome: text, signIn } = useText();
  if (useSession().data?.write ?? true) return <Uploader />;
  return (
    <p className="caveat">
      {text.readOnly}
      <Link className="link" to="/sign-in">
        {signIn.title}
      </Link>
    </p>
  );
}

function Uploader() {
  const text = useText().welcome;
  const [over, setOver] = useState(false);
  const { mutate, isPending, data } = useMutation({
    mutationFn: async (uploads: Upload[] | Promise<Upload[]>) => ingest(await uploads),
    meta: { failure: "upload" },
    // One that failed may have stored a part.
    onSettled: () => queries.invalidateQueries(),
  });

  useEffect(() => {
    const stop = new AbortController();
    function onDrag(event: DragEvent) {
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop" && event.dataTransfer) mutate(droppedFiles(event.dataTransfer));
    }
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, { signal: stop.signal });
    return () => stop.abort();
  }, [mutate]);

  const choose = ({ target }: ChangeEvent<HTMLInputElement>) => mutate(chosenFiles(target.files ?? []));
  return (
    <>
      <section className={classes("drop-zone", { over })}>
        {isPending ? (
          <Loading label={text.reading} />
        ) : (
          <div className="state">
            <UploadIcon size={28} strokeWidth={1.5} />
            <h2>{text.drop}</h2>
            <p>{text.formats}</p>
            <div className="row">
              <label className="button primary">
                {text.chooseFiles}
                <input type="file" multiple onChange={choose} />
              </label>
              <label className="button">
                {text.chooseFolder}
                <input type="file" {...{ webkitdirectory: "" }} onChange={choose} />
              </label>
            </div>
            {data?.jobs === 0 && <p role="alert">{text.nothingFound}</p>}
          </div>
        )}
      </section>
      {data && data.jobs + data.gaps > 0 && <UploadSummary summary={data} />}
    </>
  );
}
