import { useMutation, useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { answer, api, queries } from "../api/client";
import { Link } from "../app/Link";
import { urls } from "../app/urls";
import { useText } from "../i18n";
import { Sheet } from "../ui/Sheet";

/** What has been uploaded, and can be removed again. */
export function UploadedSources() {
  const { upload: text, time } = useText();
  const { data } = useQuery({ queryKey: ["uploads"], queryFn: () => answer(api.GET("/api/v1/uploads")) });
  const remove = useMutation({
    mutationKey: ["uploads"],
    meta: { failure: "remove" },
    mutationFn: (source: string) => answer(api.DELETE("/api/v1/uploads", { params: { query: { source } } })),
    onSettled: () => queries.invalidateQueries(),
  });
  if (!data?.sources.length) return null;
  return (
    <Sheet title={text.earlier}>
      <table className="list headless">
        <tbody>
          {data.sources.map(({ name, ingested }) => (
            <tr key={name}>
              <td>
                <Link className="mono link" to={urls.files({ source: name })}>
                  {name}
                </Link>
              </td>
              <td className="muted">{time(ingested)}</td>
              <td className="number">
                <button
                  className="button"
                  disabled={remove.isPending}
                  onClick={() => confirm(text.reallyRemove(name)) && remove.mutate(name)}
                >
                  <Trash2 size={14} />
                  {text.remove}
                </button>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Sheet>
  );
}
