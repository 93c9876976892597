import { useIsMutating, useMutation } from "@tanstack/react-query";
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
import { chosenItems, droppedItems, ingest, isInDoubt, type Item, type Placed, withChoices } from "./upload";
import { UploadedSources } from "./UploadedSources";
import { LastUpload } from "./UploadSummary";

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
    mutationKey: ["uploads"],
    mutationFn: (items: Placed[]) => ingest(items, encoding || undefined),
    meta: { failure: "upload" },
    // One that failed may have stored a part.
    onSettled: () => queries.invalidateQueries(),
  });
  const asking = useMutation({
    mutationFn: async (given: Item[] | Promise<Item[]>) => withChoices(await given),
    meta: { failure: "upload" },
    onSuccess: (items) => items.some(isInDoubt) || sending.mutate(items.map((item) => ({ ...item, place: item.new }))),
  });
  const isSending = useIsMutating({ mutationKey: ["uploads"] }) > 0; // perhaps since an earlier visit
  const { mutate } = asking;

  useEffect(() => {
    const stop = new AbortController();
    function onDrag(event: DragEvent) {
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop" && event.dataTransfer) mutate(droppedItems(event.dataTransfer));
    }
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, { signal: stop.signal });
    return () => stop.abort();
  }, [mutate]);

  function choose({ target }: ChangeEvent<HTMLInputElement>) {
    mutate(chosenItems(target.files ?? []));
    target.value = ""; // or the same file could not be chosen again
  }
  function onAnswer(items?: Placed[]) {
    asking.reset();
    if (items) sending.mutate(items);
  }
  if (asking.data?.some(isInDoubt))
    return <PlaceQuestion key={asking.submittedAt} items={asking.data} onAnswer={onAnswer} />;
  return (
    <>
      <section className={classes("drop-zone", { over })}>
        {asking.isPending || isSending ? (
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
          </div>
        )}
      </section>
      <LastUpload />
      <UploadedSources />
    </>
  );
}
