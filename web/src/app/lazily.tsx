import { type ComponentType, useEffect, useState } from "react";
import { Failure, Loading } from "../ui/States";

/** A view whose code is fetched when it is first wanted. Suspense would hold its fallback for 300 ms. */
export function lazily(load: () => Promise<ComponentType>) {
  let loading: Promise<ComponentType> | undefined;
  let loaded: ComponentType | undefined;
  const fetchCode = () => (loading ??= load().then((page) => (loaded = page)));

  function View() {
    const [{ Page, error }, setState] = useState<{ Page?: ComponentType; error?: Error }>({ Page: loaded });
    useEffect(() => {
      if (Page) return;
      fetchCode().then(
        (page) => setState({ Page: page }),
        (failure: Error) => setState({ error: failure }),
      );
    }, [Page]);
    // A browser remembers a failed import until the page is loaded again.
    if (error) return <Failure error={error} retry={() => location.reload()} />;
    return Page ? <Page /> : <Loading />;
  }
  return Object.assign(View, { fetchCode });
}
