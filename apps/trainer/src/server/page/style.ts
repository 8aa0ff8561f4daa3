export const style = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.4rem; }
[hidden], .row:empty { display: none !important; }
.row { display: flex; flex-wrap: wrap; gap: 0.75rem; align-items: end; }
label { display: grid; font-size: 0.8rem; }
select, input, button { font: inherit; font-size: 1rem; height: 2.2rem; padding: 0 0.6rem; box-sizing: border-box; }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(max(18rem, 40%), 1fr)); gap: 1rem; margin-top: 1rem; }
textarea, output { min-height: 11rem; padding: 0.75rem; font: inherit; font-size: 1.15rem; border-radius: 6px; }
textarea { border: 1px solid #888; resize: vertical; }
output { background: #8882; }
output, li { white-space: pre-wrap; overflow-wrap: anywhere; }
output[aria-busy='true'] { opacity: 0.5; }
#message { margin: 0; color: light-dark(#a33000, #ffb48f); white-space: pre-line; }
ol { margin: 0; }
`;
