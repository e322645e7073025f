// One group of duplicates: its reference, and each copy's relation to it.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { type Copy, type Group, type Model, request, withParams } from "../api";
import { bytes, count, deviationUnit, length, scale } from "../format";
import { useKeys } from "../state/keys";
import { type Route, amended, closeOverlay, navigate } from "../state/route";
import { KeyHints } from "./Button";
import { CompareDialog, RelationBadge } from "./CompareDialog";
import { Facts } from "./Facts";
import { Thumbnail } from "./Thumbnail";
import { toastError } from "./Toast";

/** A group of screws can hold thousands, so copies are shown so many at a time. */
const BATCH = 24;

function remark({ model, comparison, spare, saving, dismissed }: Copy): string {
  if (dismissed) return "Dismissed";
  if (spare) return saving > 0 ? `Saves ${bytes(saving)}` : "Spare, but its file must stay";
  const deviation = `Up to ${length(comparison.max_deviation, deviationUnit(model))} apart`;
  return scale(comparison) ?? (comparison.relation === "variant" ? deviation : "");
}

function Member(props: { model: Model; top: ComponentChildren }): JSX.Element {
  return (
    <>
      <p class="standing">{props.top}</p>
      <a href={withParams("/search", { query: props.model.id })} aria-label="Search for its like">
        <Thumbnail model={props.model} />
      </a>
      <Facts model={props.model} />
    </>
  );
}

interface GroupProps {
  route: Route;
  group: Group;
  /** Hears that a pair was dismissed or restored. */
  onChange: () => void;
}

export function GroupReview({ route, group, onChange }: GroupProps): JSX.Element {
  const { reference, copies, saving } = group;
  const [picked, setPicked] = useState(0);
  const [batches, setBatches] = useState(1);
  const compared = copies.findIndex((copy) => copy.model.id === route.params.compare);
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    if (picked === 0) scrollTo(0, 0);
    else list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [picked]);

  useEffect(() => {
    // Enter is to open the comparison, and not to follow again the link that led here.
    list.current?.focus({ preventScroll: true });
  }, []);

  const compare = (index: number, move: "overlay" | "replace"): (() => void) | undefined => {
    const copy = copies[index];
    if (!copy) return undefined;
    return () => {
      setPicked(index);
      navigate(amended({ compare: copy.model.id }), move);
    };
  };
  const toggleDismissal = (copy: Copy | undefined): void => {
    const url = withParams("/api/dismissals", { a: reference.id, b: copy?.model.id });
    request(url, { method: copy?.dismissed ? "DELETE" : "PUT" }).then(onChange, toastError);
  };
  const left = (): void => setPicked(Math.max(picked - 1, 0));
  const right = (): void => setPicked(Math.min(picked + 1, copies.length - 1));
  const [open, x] = [compare(picked, "overlay"), () => toggleDismissal(copies[picked])];
  useKeys({ ArrowLeft: left, h: left, ArrowRight: right, l: right, Enter: open, c: open, x });

  const shown = copies.slice(0, Math.max(batches * BATCH, picked + 1));
  return (
    <>
      <ul ref={list} class="members" aria-label="Copies" tabIndex={-1}>
        <li class="reference">
          <Member model={reference} top={<span class="relation">Reference</span>} />
          <footer>{saving > 0 ? `Spare copies take ${bytes(saving)}` : "No file can go"}</footer>
        </li>
        {shown.map((copy, index) => (
          <li
            key={copy.model.id}
            class={copy.dismissed ? "dismissed" : undefined}
            aria-current={index === picked}
            onPointerDown={() => setPicked(index)}
          >
            <Member
              model={copy.model}
              top={[<RelationBadge key="badge" comparison={copy.comparison} />, remark(copy)]}
            />
            <footer>
              <button class="button" onClick={compare(index, "overlay")}>
                Compare
              </button>
              <button class="button" onClick={() => toggleDismissal(copy)}>
                {copy.dismissed ? "Restore" : "Dismiss"}
              </button>
            </footer>
          </li>
        ))}
      </ul>
      <footer class="more">
        {shown.length < copies.length && (
          <button class="button" onClick={() => setBatches(2 * batches)}>
            Show more of the {count(copies.length, "copy", "copies")}
          </button>
        )}
        <KeyHints
          hints={{ group: "↑ ↓", copy: "← →", compare: "Enter", dismiss: "X", export: "E" }}
        />
      </footer>
      {copies[compared] && (
        <CompareDialog
          a={reference}
          b={copies[compared].model}
          onPrevious={compare(compared - 1, "replace")}
          onNext={compare(compared + 1, "replace")}
          onClose={() => closeOverlay({ compare: null })}
        />
      )}
    </>
  );
}
