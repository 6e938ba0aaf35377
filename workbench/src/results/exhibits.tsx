// Small tables that mimsy serve has laid out: a backtest's statistics, or a factor's sheet.
import type { JSX } from "preact";
import { Fetched } from "./fetched";
import { MEANINGS } from "./meanings";

interface Exhibit {
  caption: string;
  headings: string[];
  rows: string[][];
}

function Table({ caption, headings, rows }: Exhibit): JSX.Element {
  return (
    <table>
      <caption>{caption}</caption>
      <tr>
        {headings.map((heading) => (
          <th scope="col">{heading}</th>
        ))}
      </tr>
      {rows.map(([name, ...cells]) => (
        <tr>
          <th scope="row" title={MEANINGS.get(name)}>
            {name}
          </th>
          {cells.map((cell) => (
            <td>{cell}</td>
          ))}
        </tr>
      ))}
    </table>
  );
}

export function Exhibits({ answer }: { answer?: string }): JSX.Element {
  return (
    <div class="exhibits">
      <Fetched<{ exhibits: Exhibit[] }> action="exhibits" body={{ answer }}>
        {({ exhibits }) => (
          <>
            {exhibits.map((exhibit) => (
              <Table {...exhibit} />
            ))}
          </>
        )}
      </Fetched>
    </div>
  );
}
