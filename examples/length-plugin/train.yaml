# npx honyaku train examples/length-plugin/train.yaml --source train.ja --target train.en --out model
languages: ja-en
plugins: [./plugin.js]
techniques:
  length: { weight: 0.2 }
training: { maxSteps: 1000 }
