# The studio team: design first, then back end and front end side by side. You talk to ARCH01.
# Like a Makefile, this file names commands that agentteam will run: read one that you did not write.

workspace: ai_team
agent: claude
permissions: inherit # the agent's own setting; or ask, edits, auto, bypass
allow: [] # commands that need no dialog

isolation: worktree # each role has a checkout of its own, and nothing reaches your branch until you approve
setup: [] # prepares each of them, such as npm ci
copy: [] # ignored files that they need, such as .env
keep: [] # caches that may outlive a change, such as target
limits: { checks: 1 } # checks take turns, as two may want the same port or database

roles:
  ARCH01:
    prompt: ai_team/roles/ARCH-01.md
    owns: [] # what it may change: nothing
  BE01:
    prompt: ai_team/roles/BE-01.md
    accepts: [] # tasks only from workflows and from you
    check: [] # run when the role says that it is done
    sections: [Files, Contract, Risks]
  FE01:
    prompt: ai_team/roles/FE-01.md
    accepts: []
    check: [] # run when the role says that it is done
    sections: [Files, Contract, Risks]
  TEST01:
    prompt: ai_team/roles/TEST-01.md
    accepts: []
    owns: # tests, wherever this project keeps them
      - "**/{test,tests,__tests__,spec,e2e}/**"
      - "**/{*.test.*,*.spec.*,*_test.*,test_*}"
  REV01:
    prompt: ai_team/roles/REV-01.md
    accepts: []
    owns: []

workflows:
  feature:
    description: A change that is designed, approved, built, tested and reviewed.
    steps:
      - { id: design, role: ARCH01, sections: [Design, Contract], prompt: Write the design and the contract. }
      - { id: agree, approve: true, prompt: Approve the design and the contract before anything is built. }
      # A builder's check runs before tests and review begin: put your linter and type checker there too.
      - id: backend
        role: BE01
        needs: agree
        when: [backend, fullstack]
        prompt: Build the server side of the contract.
      - id: frontend
        role: FE01
        needs: agree
        when: [frontend, fullstack]
        prompt: Build the client side of the contract.
      - id: test
        role: TEST01
        needs: [backend, frontend]
        reads: [design, backend, frontend]
        on_fail: [backend, frontend]
        prompt: Test each clause of the contract, with both sides together.
      - id: review
        role: REV01
        needs: [backend, frontend]
        reads: [design, backend, frontend]
        on_fail: [backend, frontend]
        prompt: Review the change, the contract first.
      - id: land
        needs: [test, review]
        reads: [backend, frontend, test, review]
        on_fail: [backend, frontend]
        approve: true
        merge: true
        prompt: Approve the finished change, and it is merged into your branch.
