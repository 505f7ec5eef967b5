// The menus go to a cell's table and mark its columns. A table lists its cells as [swept values, columns].
const bar = document.getElementById("menus"), menus = [...bar.querySelectorAll("select")];
const cells = [...document.querySelectorAll("[data-cells]")].flatMap(
  grid => JSON.parse(grid.dataset.cells).map(([values, columns]) => ({ grid, values, columns })));

function go(changed) {
  // The page may lack this very cell, so take the nearest that has the value just chosen.
  const agreement = cell => menus.reduce(
    (sum, menu, i) => sum + (menu.value !== cell.values[i] ? 0 : menu === changed ? menus.length : 1), 0);
  const { grid, values, columns } = cells.reduce((best, cell) => agreement(cell) > agreement(best) ? cell : best);
  menus.forEach((menu, i) => { menu.value = values[i]; });
  document.querySelectorAll(".chosen").forEach(each => each.classList.remove("chosen"));
  columns.forEach(j => grid.querySelectorAll("th")[j].classList.add("chosen"));
  const section = grid.closest("section");
  (section.querySelector(".grid") === grid ? section : grid).scrollIntoView();
}

menus.forEach(menu => menu.addEventListener("change", () => go(menu)));
bar.querySelector("button").addEventListener("click", () => go(null));
bar.hidden = false;
