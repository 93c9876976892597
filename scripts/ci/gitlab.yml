# Posts `riverhead diff` on each merge request. docs/pull-requests.md says how to include it.
riverhead:
  stage: test
  image: golang:1.26
  needs: []
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  cache:
    key: riverhead
    paths: [.riverhead]
    when: always
  script:
    - |
      : "${LINEAGE_REPOSITORY:?set it to the URL of a clone of Riverhead}"
      source=$(mktemp -d)
      git -C "$source" init -q
      git -C "$source" fetch -q --depth=1 -- "$LINEAGE_REPOSITORY" "${LINEAGE_REF:-HEAD}"
      built=.riverhead/$(git -C "$source" rev-parse FETCH_HEAD)
      if [ ! -x "$built/ci" ]; then
        rm -rf .riverhead
        git -C "$source" checkout -q FETCH_HEAD
        GOTOOLCHAIN=auto sh "$source/scripts/ci/build.sh" "$built"
        echo '*' >.riverhead/.gitignore
      fi
      "$built/ci" "$built/riverhead"
  artifacts:
    expose_as: Lineage report
    paths: [riverhead-diff.md]
    when: always
