# The delivery team. You talk to PM01, who hands the work to the others.
# `agentteam add SEC01`, DOC01 or PERF01 brings in a specialist.
# Like a Makefile, this file names commands that agentteam will run: read one that you did not write.

workspace: ai_team
agent: claude
permissions: inherit # the agent's own setting; or ask, edits, auto, bypass
allow: [] # commands that need no dialog

isolation: worktree # each change is built on a branch of its own, and reaches yours when you merge it #if git
setup: [] # prepares a worktree, such as npm ci #if git
copy: [] # ignored files that a worktree needs, such as .env #if git
keep: [] # caches that may outlive a change, such as target #if git
limits: { checks: 1 } # checks take turns, as two may want the same port or database

roles:
  PM01:
    prompt: ai_team/roles/PM-01.md
    owns: [] # what it may change: nothing
  DEV01:
    pool: 3 # DEV01 to DEV03. All but the first run only while there is work for them #if git
    prompt: ai_team/roles/DEV-01.md
    check: [] # run when the role says that it is done
    sections: [Files, Risks]
  OPS01:
    prompt: ai_team/roles/OPS-01.md
    approve: true # each task waits for you
  QA01:
    prompt: ai_team/roles/QA-01.md
    owns: # tests, wherever this project keeps them
      - "**/{test,tests,__tests__,spec,e2e}/**"
      - "**/{*.test.*,*.spec.*,*_test.*,test_*}"

workflows:
  feature:
    description: A change that is built, reviewed and tested.
    steps:
      - { id: build, role: DEV, prompt: Build it and test it. }
      - id: review
        role: PM01
        on_fail: build
        prompt: Read the change itself against the request. Fail it for anything missing, and for anything extra.
      - { id: deploy, role: OPS01, reads: [build, review], on_fail: build, prompt: Deploy it to staging. } #if deploys
      - id: test
        role: QA01
        reads:
          - build
          - deploy #if deploys
        on_fail: build
        prompt: Test it against the request.
      - id: accept
        role: PM01
        reads: [build, test]
        on_fail: build
        summary: true
        prompt: Accept it or not. Say what changed, how it was tested, and what remains or is at risk.
  solo:
    description: A small change, with one builder and the check.
    steps:
      - { id: build, role: DEV, prompt: Build it and test it. }
  hotfix:
    description: An urgent repair, which the tester confirms.
    steps:
      - { id: fix, role: DEV, prompt: Show the fault with a test and fix its cause. Change nothing else. }
      - { id: test, role: QA01, on_fail: fix, prompt: Confirm that the fault is gone and that nothing near it broke. }
      - { id: deploy, role: OPS01, reads: [fix, test], on_fail: fix, prompt: Deploy it with the way back ready. } #if deploys
  docs:
    description: A change to documents alone.
    steps:
      - { id: write, role: DEV, prompt: Write it. Run every command and example that you include. }
      - id: review
        role: PM01
        on_fail: write
        summary: true
        prompt: Read it as a newcomer would and check it against the code.
  research:
    description: A question to answer, with no change to the project.
    steps:
      - id: investigate
        role: DEV
        owns: []
        prompt: Find out, and change no source. Give the options with their evidence and cost, and the one that you would take.
      - id: conclude
        role: PM01
        on_fail: investigate
        summary: true
        prompt: Weigh the findings and recommend one course to the person.
