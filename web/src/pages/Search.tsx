// The models most like one query, and the means to refine the search.

import type { JSX } from "preact";

import { type Hit, type Model, type Ranking, modelUrl, withParams } from "../api";
import { Choice, IconButton, KeyHints } from "../components/Button";
import { BlankCard, Card } from "../components/Card";
import { CompareDialog } from "../components/CompareDialog";
import { AddDescriptor, DescriptorChoice } from "../components/Descriptors";
import { Facts } from "../components/Facts";
import { ClearFilters, Filters, filterOf, isFiltered } from "../components/Filters";
import { Grid } from "../components/Grid";
import { Icon } from "../components/Icon";
import { Failure, Notice } from "../components/Notice";
import { Thumbnail } from "../components/Thumbnail";
import { QUERY_COLOUR, Viewer } from "../components/Viewer";
import { useResource } from "../state/resource";
import { type Route, amended, closeOverlay, navigate, useTitle } from "../state/route";
import { useStatus } from "../state/status";

const RESULTS = 60;
const MOST_RESULTS = 960;

const SIZES = [
  { value: "", text: "Any size" },
  { value: "0.1", text: "Same size", hint: "Within 10% of the query's real size" },
];

type Mark = "good" | "bad";

function marked({ params }: Route, mark: Mark): string[] {
  return params[mark]?.split(",") ?? [];
}

/** Gives a model a mark, or takes it away if it has it already. */
function toggleMark(route: Route, id: string, mark: Mark): void {
  const after = (kind: Mark): string => {
    const ids = marked(route, kind);
    const others = ids.filter((other) => other !== id);
    return (kind === mark && !ids.includes(id) ? [...others, id] : others).join(",");
  };
  navigate(amended({ good: after("good"), bad: after("bad") }), "step");
}

function Result({ route, hit }: { route: Route; hit: Hit }): JSX.Element {
  const { model, rank, distance } = hit;
  const compare = (): void => navigate(amended({ compare: model.id }), "overlay");
  const good = (): void => toggleMark(route, model.id, "good");
  const bad = (): void => toggleMark(route, model.id, "bad");
  const isGood = marked(route, "good").includes(model.id);
  const href = withParams("/search", { query: model.id, descriptor: route.params.descriptor });
  return (
    <Card model={model} href={href} keys={{ c: compare, g: good, b: bad }}>
      <span class="rank" title="Rank, and distance from the query">
        <b>{rank}</b> {distance.toFixed(3)}
      </span>
      <span class="card-actions">
        <IconButton icon="compare" label="Compare" onClick={compare} />
        <IconButton icon="bad" label="Less like this" onClick={bad} />
        <IconButton icon="good" label="More like this" onClick={good} pressed={isGood} />
      </span>
    </Card>
  );
}

function Marks({ route, ranking }: { route: Route; ranking: Ranking }): JSX.Element | null {
  const chips = (mark: Mark): JSX.Element[] =>
    ranking[mark].map((model) => (
      <button
        key={model.id}
        class={`mark ${mark}`}
        aria-label={`Unmark ${model.name}`}
        title={`Unmark ${model.name}`}
        onClick={() => toggleMark(route, model.id, mark)}
      >
        <Thumbnail model={model} />
        <Icon name={mark} />
      </button>
    ));
  return ranking.good.length + ranking.bad.length === 0 ? null : (
    <div class="marks" role="group" aria-label="Marks">
      Refined by {chips("good")} {chips("bad")}
      <a href={amended({ good: null, bad: null })}>Start over</a>
    </div>
  );
}

function Query({ model }: { model: Model }): JSX.Element {
  const poster = <Thumbnail model={model} />;
  const url = modelUrl(model.id, "mesh");
  return (
    <section class="query" aria-label="Query">
      {model.geometry ? (
        <Viewer roles={[{ url, up: model.geometry.up, colour: QUERY_COLOUR }]} poster={poster} />
      ) : (
        poster
      )}
      <Facts model={model} />
    </section>
  );
}

export function Search({ route }: { route: Route }): JSX.Element {
  const { generation, progress } = useStatus();
  const { query: id = "", descriptor, good, bad, compare, size_within = "" } = route.params;
  const k = Number(route.params.k) || RESULTS;
  const query = useResource<Model>(modelUrl(id), generation);
  const url = withParams("/api/search", {
    query: id,
    k: k + 1,
    descriptor,
    good,
    bad,
    size_within,
    ...filterOf(route),
  });
  const { data, error, loading, reload } = useResource<Ranking>(url, generation);
  useTitle(query.data && `Like ${query.data.name}`);

  if (query.error?.status === 404) {
    return (
      <main tabIndex={-1}>
        <Notice icon="search" title="This query is gone">
          <p>{query.error.message}</p>
          <a href="/">Browse the library</a>
        </Notice>
      </main>
    );
  }
  // A model of the library finds itself, which tells nobody anything.
  const others = data?.results.filter((hit) => hit.model.id !== id) ?? [];
  const hits = others.slice(0, k).map((hit, nth) => ({ ...hit, rank: nth + 1 }));
  const cell = (index: number): JSX.Element =>
    hits[index] ? <Result route={route} hit={hits[index]} /> : <BlankCard />;
  const content = (): JSX.Element => {
    if (error?.status === 409) return <AddDescriptor name={descriptor ?? "deep"} />;
    if (error) return <Failure title="The search failed" message={error.message} retry={reload} />;
    if (data && hits.length === 0) {
      return (
        <Notice icon="search" title={progress ? "Nothing like it so far" : "Nothing to show"}>
          {isFiltered(route) ? (
            <ClearFilters />
          ) : (
            <p>No other model {size_within && "of this size "}has been indexed.</p>
          )}
        </Notice>
      );
    }
    return (
      <>
        <Grid label="Results" count={hits.length || 12} cell={cell} busy={loading} />
        <footer class="more">
          {hits.length === k && k < MOST_RESULTS && (
            <a class="button" href={amended({ k: 2 * k })} data-move="replace">
              Show more
            </a>
          )}
          <KeyHints hints={{ move: "← → ↑ ↓", compare: "C", good: "G", bad: "B", filter: "/" }} />
        </footer>
      </>
    );
  };

  const compared = hits.findIndex((hit) => hit.model.id === compare);
  const stepTo = (hit: Hit | undefined): (() => void) | undefined =>
    hit && (() => navigate(amended({ compare: hit.model.id }), "replace"));
  return (
    <div class="page searching">
      <aside>
        {query.data && <Query model={query.data} />}
        <Filters route={route} />
      </aside>
      <main tabIndex={-1}>
        <div class="heading">
          <h1>Like {query.data?.name ?? "…"}</h1>
          <span class="hint" />
          {isFiltered(route) && hits.length > 0 && <ClearFilters />}
          {query.data?.geometry && (
            <Choice
              label="Size"
              options={SIZES}
              value={size_within}
              onChange={(size_within) => navigate(amended({ size_within }))}
            />
          )}
          {query.data?.geometry && <DescriptorChoice chosen={descriptor} />}
        </div>
        {data && <Marks route={route} ranking={data} />}
        {content()}
      </main>
      {query.data && hits[compared] && (
        <CompareDialog
          a={query.data}
          b={hits[compared].model}
          onPrevious={stepTo(hits[compared - 1])}
          onNext={stepTo(hits[compared + 1])}
          onClose={() => closeOverlay({ compare: null })}
        />
      )}
    </div>
  );
}
