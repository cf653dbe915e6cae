// Resolves once the page is idle and unchanged. A framework may hydrate long after the network is quiet.
(limit) =>
  new Promise((resolve) => {
    let changed = true;
    const everything = { subtree: true, childList: true, characterData: true };
    new MutationObserver(() => (changed = true)).observe(document, everything);
    const look = () => {
      if (!changed) return resolve(true);
      changed = false;
      setTimeout(() => requestIdleCallback(look), 300);
    };
    requestIdleCallback(look);
    setTimeout(() => resolve(true), limit);
  })
