// Two things that Streamlit has no setting for. The frame calls this with the visitor's words.
function adaptStreamlit(words) {
  const isFirstCall = !window.govtextWords;
  window.govtextWords = words;
  if (isFirstCall) {
    keepOneHistoryEntryForEachPage();
    translateLists();
  }
}

// Streamlit adds an entry for each choice that it puts in the address, so Back would need many presses.
function keepOneHistoryEntryForEachPage() {
  const push = history.pushState.bind(history);
  let withChoices = new URL(location);
  history.pushState = (state, title, address) => {
    if (location.search) withChoices = new URL(location);
    if (new URL(address, location).pathname === location.pathname) {
      history.replaceState(state, title, address);
      return;
    }
    // Before it leaves a page, Streamlit may have emptied that page's address.
    if (withChoices.pathname === location.pathname) history.replaceState(state, title, withChoices);
    push(state, title, address);
  };
}

// An open list's own words are English. The options, which may be the user's words, stay as they are.
function translateLists() {
  const translate = (selector, english, key) => {
    for (const element of document.querySelectorAll(selector)) {
      const text = document.createTreeWalker(element, NodeFilter.SHOW_TEXT).nextNode();
      const translated = text?.data.replace(english, window.govtextWords[key]);
      if (text && translated !== text.data) text.data = translated;
    }
  };
  new MutationObserver(() => {
    translate('[role="option"][data-key="__creatable__"]', /^Add: /, "add");
    translate('[role="listbox"][data-empty]', /^No results$/, "nothing");
  }).observe(document.body, { childList: true, characterData: true, subtree: true });
}
