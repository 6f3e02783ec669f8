# Publishes reports/site/ on GitHub Pages. It builds `publish` alone, which reads nothing about students.
# Turn it on under Settings > Pages > Source: GitHub Actions.
# In a course folder, set the repository variable LINLAB_SOURCE to what pip should install: git+<URL of linlab>.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install linlab
        env:
          LINLAB_SOURCE: ${{ vars.LINLAB_SOURCE }}
        run: |
          if [ -d src/linlab ]; then
            pip install --constraint requirements.txt .
          else
            pip install "${LINLAB_SOURCE:?Set the repository variable LINLAB_SOURCE}"
          fi
      - run: linlab run publish
      - uses: actions/upload-pages-artifact@v5
        with:
          path: reports/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
