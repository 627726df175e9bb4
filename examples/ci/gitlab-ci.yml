# Copy into .gitlab-ci.yml. Until Heni is on JSR, HENI_REPOSITORY is a CI/CD variable that holds its git URL.
.heni:
  image: node:24
  stage: test
  before_script:
    - npm install --global deno@2.9.6
    - git clone --depth 1 "$HENI_REPOSITORY" /tmp/heni
    - heni() { deno run -A --no-config /tmp/heni/cli.ts "$@"; }

heni-shard:
  extends: .heni
  parallel: 3
  variables:
    GIT_DEPTH: "0"
  script:
    - npm ci
    - base=${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}
    # A fault that was not caught (exit 1) fails the merged report, not its shard.
    - >-
        heni run ${base:+--changed "$base"} --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL"
        --output "mutation-results/shard-$CI_NODE_INDEX" || [ $? -eq 1 ]
  artifacts:
    when: always
    paths: [mutation-results/]

heni-merge:
  extends: .heni
  needs: [heni-shard]
  script:
    - heni merge mutation-results/shard-* --output mutation-results/report || status=$?
    - heni report mutation-results/report --format junit > mutation-results/junit.xml
    - exit "${status:-0}"
  artifacts:
    when: always
    paths: [mutation-results/report/]
    reports:
      junit: mutation-results/junit.xml
