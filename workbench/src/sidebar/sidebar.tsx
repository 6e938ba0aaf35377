// The browser of symbols and of all that has been saved.
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { useRemembered } from "../remembered";
import { Tabs } from "../widgets";
import { History } from "./history";
import type { SidebarProps } from "./list";
import { Portfolios } from "./portfolios";
import { Saved } from "./saved";
import { Symbols } from "./symbols";

const PANELS = { Symbols, Portfolios, Saved, History };
type Tab = keyof typeof PANELS;

export function Sidebar(props: SidebarProps): JSX.Element {
  const [tab, setTab] = useRemembered<Tab>("sidebar tab", "Symbols");
  // Another tab of the browser may have run or kept queries.
  useEffect(props.queries.refresh, [tab]);
  const Panel = PANELS[tab];
  return (
    <aside>
      <Tabs names={Object.keys(PANELS) as Tab[]} current={tab} onChoose={setTab} />
      <Panel {...props} />
    </aside>
  );
}
