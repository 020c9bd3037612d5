// Patches `old` to match `fresh`, so that focus, scrolling and a slider being dragged all survive.
function morph(old, fresh) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, i) => {
    const have = old.childNodes[i];
    if (!have) return old.append(node);
    if (have.nodeName !== node.nodeName || have.type !== node.type) return have.replaceWith(node);
    if (node.nodeType !== Node.ELEMENT_NODE) {
      if (have.nodeValue !== node.nodeValue) have.nodeValue = node.nodeValue;
      return;
    }
    if (have.open && have.textContent === node.textContent) node.open = true; // a rule stays unfolded
    const { value, checked } = node;
    for (const { name } of [...have.attributes]) if (!node.hasAttribute(name)) have.removeAttribute(name);
    for (const each of node.attributes) {
      if (have.getAttribute(each.name) !== each.value) have.setAttribute(each.name, each.value);
    }
    morph(have, node);
    if (have.matches("input:not([type=file]), select") && !have.editing) Object.assign(have, { value, checked });
  });
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
}
