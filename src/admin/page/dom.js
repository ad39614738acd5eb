// Making and finding elements. Text only ever goes in as text, so a name is never markup.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`the page has no ${type.name} called ${id}`);
}

/** @param {string} tag @param {...(Node | string)} children @returns {HTMLElement} */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** @param {string} id @param {string} text @returns {void} */
export function setText(id, text) {
  find(id, HTMLElement).textContent = text;
}

/** @param {string} id @param {() => void} action @returns {void} */
export function onSubmit(id, action) {
  find(id, HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

/** @typedef {{title: string, detail: string, current: boolean, choose: () => void}} Choice */

/**
 * Fills a list with buttons. They are kept and rewritten, so that a refresh swallows no click.
 * @param {string} id @param {Choice[]} choices @returns {void}
 */
export function offer(id, choices) {
  const list = find(id, HTMLElement);
  while (list.children.length > choices.length) list.lastChild?.remove();
  while (list.children.length < choices.length) list.append(make("li", make("button", make("span"), make("small"))));
  list.querySelectorAll("button").forEach((button, index) => {
    const { title, detail, current, choose } = choices[index];
    button.children[0].textContent = title;
    button.children[1].textContent = detail;
    button.toggleAttribute("aria-current", current);
    button.onclick = () => {
      button.blur();
      choose();
    };
  });
}

/**
 * A canvas's context, cleared, and scaled so that a unit is a CSS pixel.
 * @param {HTMLCanvasElement} canvas @returns {CanvasRenderingContext2D}
 */
export function freshContext(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}
