import { useMutation } from "@tanstack/react-query";
import { Upload as UploadIcon } from "lucide-react";
import { type ChangeEvent, useEffect, useState } from "react";
import { queries } from "../api/client";
import { useSession } from "../api/queries";
import { Link } from "../app/Link";
import { useText } from "../i18n";
import { classes } from "../ui/classes";
import { Select } from "../ui/Controls";
import { Loading } from "../ui/States";
import { PlaceQuestion } from "./PlaceQuestion";
import { choicesFor, chosenFiles, droppedFiles, ingest, type Upload } from "./upload";
import { UploadedSources } from "./UploadedSources";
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

const encodings = ["utf-8", "gbk", "big5", "shift_jis", "euc-kr", "windows-1252"];

function Uploader() {
  const { welcome: text, upload } = useText();
  const [over, setOver] = useState(false);
  const [encoding, setEncoding] = useState("");
  const sending = useMutation({
    mutationFn: (uploads: Upload[]) => ingest(uploads, encoding || undefined),
    meta: { failure: "upload" },
    // One that failed may have stored a part.
    onSettled: () => queries.invalidateQueries(),
  });
  const asking = useMutation({
    async mutationFn(given: Upload[] | Promise<Upload[]>) {
      const uploads = await given;
      return { uploads, choices: await choicesFor(uploads) };
    },
    meta: { failure: "upload" },
    onSuccess: ({ uploads, choices }) => choices.length === 0 && sending.mutate(uploads),
  });
  const { mutate } = asking;
  const summaries = sending.data?.filter(({ jobs, gaps, removed }) => jobs + gaps + removed > 0);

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

  function choose({ target }: ChangeEvent<HTMLInputElement>) {
    mutate(chosenFiles(target.files ?? []));
    target.value = ""; // or the same file could not be chosen again
  }
  function onAnswer(uploads: Upload[] | undefined) {
    asking.reset();
    if (uploads) sending.mutate(uploads);
  }
  if (asking.data?.choices.length) return <PlaceQuestion {...asking.data} onAnswer={onAnswer} />;
  return (
    <>
      <section className={classes("drop-zone", { over })}>
        {asking.isPending || sending.isPending ? (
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
              <Select
                label={upload.encoding}
                value={encoding}
                options={[["", upload.usualEncoding], ...encodings.map((name) => [name, name] as const)]}
                onChange={setEncoding}
              />
            </div>
            {summaries?.length === 0 && <p role="alert">{text.nothingFound}</p>}
          </div>
        )}
      </section>
      {summaries?.map((summary, i) => (
        <UploadSummary key={i} summary={summary} />
      ))}
      <UploadedSources />
    </>
  );
}
