// Offers what may go into the selected part of the query.
import type { JSX } from "preact";
import { type Catalog, namesOf, quoted, spelled } from "../catalog";
import { type Form, GRAMMAR } from "./grammar";
import { Choices, CountPad, DatePad, NameList, NamePad, NumberPad, PeriodPad } from "./pads";
import { isPhrase, type Part, phraseOf, reformed, textOf } from "./tree";

interface Props {
  sort: string;
  part: Part;
  catalog: Catalog;
  onPick: (part: Part) => void;
}

function Forms({ sort, part, forms, onPick }: Props & { forms: Form[] }): JSX.Element {
  const offer = (label: string, some: Form[], make: (form: Form) => Part): JSX.Element => (
    <Choices
      label={label}
      texts={some.map((form) => form.label)}
      tips={some.map((form) => textOf(phraseOf(form)))}
      onPick={(text) => onPick(make(some.find((form) => form.label === text)!))}
    />
  );
  if (!isPhrase(part)) {
    const families = [...new Set(forms.map(({ family }) => family))];
    const of = (name: string): Form[] => forms.filter(({ family }) => family === name);
    return <>{families.map((name) => offer(name, of(name), phraseOf))}</>;
  }
  const outer = forms.filter(({ slots }) =>
    slots.some((slot) => slot.sort === sort && !slot.optional),
  );
  const others = forms.filter((form) => form !== part.form);
  return (
    <>
      {outer.length > 0 && offer("Put it in", outer, (form) => phraseOf(form, [[sort, part]]))}
      {others.length > 0 && offer("Change it to", others, (form) => reformed(part, form))}
    </>
  );
}

function latestDate({ stocks }: Catalog): Date {
  const last = stocks.reduce((most, stock) => (stock.last > most ? stock.last : most), "");
  return last ? new Date(last) : new Date();
}

export function Palette(props: Props): JSX.Element {
  const { catalog, onPick } = props;
  const how = GRAMMAR[props.sort];
  if ("forms" in how) return <Forms {...props} forms={how.forms} />;
  if ("words" in how) return <Choices label="Words" texts={how.words} onPick={onPick} />;
  if ("kind" in how) {
    const names = namesOf(catalog, how.kind).filter((name) => !how.except?.includes(name));
    const pick = (name: string): void => {
      // Quotes tell a property from an aggregate of the same name.
      const clashes = how.kind === "property" && namesOf(catalog, "aggregate").includes(name);
      onPick(clashes ? quoted(name) : spelled(name, catalog));
    };
    return (
      <>
        <NameList names={names} onPick={pick} />
        {how.also && <Choices label="Or" texts={how.also} onPick={onPick} />}
      </>
    );
  }
  switch (how.pad) {
    case "number":
      return <NumberPad onPick={onPick} />;
    case "count":
      return <CountPad onPick={onPick} />;
    case "period":
    case "window":
      return <PeriodPad isWindow={how.pad === "window"} onPick={onPick} />;
    case "date":
      return <DatePad latest={latestDate(catalog)} onPick={(date) => onPick(quoted(date))} />;
    case "name":
      return <NamePad onPick={(name) => onPick(spelled(name, catalog))} />;
    case "word":
      return <NamePad onPick={onPick} />;
  }
}
