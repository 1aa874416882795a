// The API findings, which the page already holds: filtering them, and finding one by its key.

import { byId, grouped } from "./dom.js";
import { Query, plainName } from "./query.js";

// How closely a finding answers a filter, closest first.
const Closeness = { NAMED: 0, NAME_HOLDS: 1, TEXT_HOLDS: 2, SHARED: 3, NONE: 4 };

class Finding {
  constructor(item, groupName) {
    this.element = item;
    this.groupName = groupName;
    this.also = item.querySelector(".also");
    this.others = this.also?.lastElementChild.textContent.split(" ") ?? [];
    const ownText = [...item.children].filter((child) => child !== this.also).map((child) => child.textContent);
    this.text = plainName([groupName, item.dataset.key, ...ownText].join(" "));
  }

  closeness(query, effects) {
    if (effects.length && !effects.includes(this.element.dataset.effect)) return Closeness.NONE;
    if (query.rejects(this.text)) return Closeness.NONE;
    if (query.plainWanted.some((word) => `.${this.groupName}`.endsWith(`.${word}`)) && query.matches(this.text)) return Closeness.NAMED;
    if (query.matches(this.groupName)) return Closeness.NAME_HOLDS;
    if (query.matches(this.text)) return Closeness.TEXT_HOLDS;
    return this.othersMatching(query).length ? Closeness.SHARED : Closeness.NONE;
  }

  othersMatching(query) {
    const missing = new Query(query.wordsNotIn(this.text).join(" "));
    return this.others.filter((path) => missing.matches(plainName(path)));
  }

  // A finding that matches only in its other places lists just those.
  show(query, closeness) {
    this.element.hidden = closeness === Closeness.NONE;
    if (!this.also || this.element.hidden) return;
    this.also.open = closeness === Closeness.SHARED;
    this.also.lastElementChild.textContent = (this.also.open ? this.othersMatching(query) : this.others).join(" ");
  }
}

export class Findings {
  constructor() {
    this.panels = [...byId("api").querySelectorAll(":scope > details")];
    this.effectBoxes = [...byId("effects").querySelectorAll("input")];
    this.openWithoutFilter = null; // while filtering: which panels were open before
    this.shownState = JSON.stringify(["", []]);
  }

  // Read at the first filter, which spares a large page the cost at its start.
  get groups() {
    return (this.readGroups ??= [...byId("api").querySelectorAll(".group")].map((group) => {
      const name = plainName(group.querySelector("h3").textContent);
      const findings = [...group.querySelectorAll("li")].map((item) => new Finding(item, name));
      return { element: group, panel: group.parentElement, findings };
    }));
  }

  elementOf(key) {
    return byId("api").querySelector(`li[data-key="${CSS.escape(key)}"]`);
  }

  clearFilters() {
    byId("finding-filter").value = "";
    for (const box of this.effectBoxes) box.checked = false;
    this.update();
  }

  // Follows the controls.
  update() {
    const text = byId("finding-filter").value;
    const effects = this.effectBoxes.filter((box) => box.checked).map((box) => box.value);
    if (JSON.stringify([text, effects]) === this.shownState) return;
    this.shownState = JSON.stringify([text, effects]);
    const query = new Query(text);
    const counts = this.arrange(query, effects);

    const isFiltered = !query.isEmpty || effects.length > 0;
    const wereOpen = this.openWithoutFilter ?? this.panels.filter((panel) => panel.open);
    this.openWithoutFilter = isFiltered ? wereOpen : null;
    for (const [panel, count] of counts) {
      panel.querySelector(".count").textContent = grouped(count);
      panel.hidden = !count;
      panel.open = isFiltered || wereOpen.includes(panel);
    }
    byId("no-findings").hidden = this.panels.some((panel) => !panel.hidden);
  }

  // Puts the closest groups first in their panels, and gives each panel's count of findings.
  arrange(query, effects) {
    const counts = new Map(this.panels.map((panel) => [panel, 0]));
    for (const group of this.groups) {
      const each = group.findings.map((finding) => finding.closeness(query, effects));
      group.findings.forEach((finding, at) => finding.show(query, each[at]));
      group.closeness = each.reduce((one, other) => Math.min(one, other));
      group.count = each.filter((closeness) => closeness !== Closeness.NONE).length;
      group.element.hidden = !group.count;
    }
    for (const group of this.groups.filter((each) => each.count).sort((one, other) => one.closeness - other.closeness)) {
      const panel = group.closeness === Closeness.SHARED ? byId("shared") : group.panel;
      panel.append(group.element);
      counts.set(panel, counts.get(panel) + group.count);
    }
    return counts;
  }
}
