# The autopilot team. `agentteam run` takes it through feature_list.json while you are away.
# Like a Makefile, this file names commands that agentteam will run: read one that you did not write.

workspace: ai_team
agent: claude
permissions: edits # with nobody watching, any other command that is not under allow stops at a dialog
allow: [] # commands that need no dialog

isolation: worktree # each role has its own checkout, and only an item that passes reaches yours
setup: '"$AGENTTEAM_PROJECT"/init.sh' # your init.sh, committed or not, run in each checkout
copy: [] # what a worktree needs and git must never have, such as .env
keep: [] # caches that may outlive an item, such as target
limits: { checks: 1 } # checks take turns, as two may want the same port or database

roles:
  LEAD01:
    prompt: ai_team/roles/LEAD-01.md
    owns: [] # any change that it makes goes back to it
  BE01:
    prompt: ai_team/roles/BE-01.md
    allow: [./init.sh]
    check: [] # run when the role says that it is done
    sections: [Files, Handover]
  FE01:
    prompt: ai_team/roles/FE-01.md
    allow: [./init.sh]
    check: [] # run when the role says that it is done
    sections: [Files, Handover]
  QA01:
    prompt: ai_team/roles/QA-01.md
    allow: [./init.sh]
    owns: ["**/{test,tests,__tests__,spec,e2e}/**", "**/{*.test.*,*.spec.*,*_test.*,test_*}"]

workflows:
  feature:
    description: One item of the backlog, planned, built, tested and reviewed.
    steps:
      - { id: plan, role: LEAD01, prompt: Plan this item. }
      - { id: backend, role: BE01, needs: plan, when: [backend, fullstack], prompt: Build your part of the plan. }
      - { id: frontend, role: FE01, needs: plan, when: [frontend, fullstack], prompt: Build your part of the plan. }
      - id: test
        role: QA01
        needs: [backend, frontend]
        reads: [plan, backend, frontend]
        on_fail: [backend, frontend]
        prompt: Test the item from end to end.
      - id: review
        role: LEAD01
        reads: [plan, backend, frontend, test]
        on_fail: [backend, frontend]
        sections: [Handover]
        prompt: Review the change. If you pass it, it is committed.
  solo:
    description: One role does it all, for small items.
    steps:
      - { id: build, role: BE01, prompt: Build the whole item and test it from end to end. Both sides are yours. }
