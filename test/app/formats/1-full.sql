PRAGMA user_version = 1;
BEGIN;
CREATE TABLE documents (
    collection TEXT NOT NULL, key TEXT NOT NULL, data TEXT NOT NULL,
    UNIQUE (collection, key)
  );
CREATE TABLE messages (
    id INTEGER PRIMARY KEY, thread INTEGER NOT NULL, sender TEXT NOT NULL, recipient TEXT NOT NULL,
    to_pane TEXT, kind TEXT NOT NULL, state TEXT NOT NULL, attention INTEGER NOT NULL,
    changed_at INTEGER NOT NULL, data TEXT NOT NULL, text TEXT NOT NULL
  );
CREATE INDEX messages_by_state ON messages (state, id);
CREATE INDEX messages_by_thread ON messages (thread, id);
CREATE INDEX messages_by_recipient ON messages (to_pane, state, changed_at);
CREATE INDEX messages_needing_attention ON messages (state, changed_at) WHERE attention;
CREATE TABLE message_history (
    message INTEGER NOT NULL REFERENCES messages, at INTEGER NOT NULL, state TEXT NOT NULL, reason TEXT NOT NULL
  );
CREATE INDEX history_by_message ON message_history (message);
CREATE TABLE requests (
    id INTEGER PRIMARY KEY, pane TEXT NOT NULL, kind TEXT NOT NULL, state TEXT NOT NULL, data TEXT NOT NULL
  );
CREATE INDEX requests_by_state ON requests (state);
CREATE INDEX requests_by_kind ON requests (kind, pane);
CREATE TABLE usage (
    pane TEXT NOT NULL, key TEXT NOT NULL, model TEXT NOT NULL, at INTEGER NOT NULL,
    thread INTEGER, input INTEGER NOT NULL, output INTEGER NOT NULL, thoughts INTEGER NOT NULL,
    cache_read INTEGER NOT NULL, cache_write INTEGER NOT NULL, cost REAL,
    PRIMARY KEY (pane, key)
  );
CREATE INDEX usage_by_time ON usage (at)
  ;
INSERT INTO documents VALUES('demo','playing','{"story":"pair","firstMessage":1}');
INSERT INTO documents VALUES('stint','present','{"since":1799543796608,"grants":{"2542e5ffd2":2}}');
INSERT INTO documents VALUES('view','arrangement','{"focus":"130315840e","zoomed":true,"layout":{"preset":"main","mainShare":0.6166666666666667,"order":["2542e5ffd2","e390b5dd16","130315840e","e0be8e7dcc","506f62f2b9","0cf92120fa","be449108d8","b3039282a7"],"custom":{"axis":"cols","parts":[{"weight":0.6166666666666667,"tree":"2542e5ffd2"},{"weight":0.3833333333333333,"tree":{"axis":"rows","parts":[{"weight":1,"tree":"e390b5dd16"},{"weight":1.1578947368421053,"tree":"130315840e"},{"weight":0.8421052631578947,"tree":"e0be8e7dcc"},{"weight":1,"tree":"506f62f2b9"},{"weight":1,"tree":"0cf92120fa"},{"weight":1,"tree":"be449108d8"},{"weight":1,"tree":"b3039282a7"}]}}]}}}');
INSERT INTO documents VALUES('trusted','/sandbox/project/huddle.yaml','"b0bb2853caa6c5cbad73f09ab2d1cbac6769b5f7e6f6ef2b8f7396f7410cb44e"');
INSERT INTO documents VALUES('panes','e390b5dd16','{"id":"e390b5dd16","spec":{"name":"planner","run":"huddle-scripted-agent /sandbox/planner.json","cwd":"/sandbox/project","agent":"scripted","env":{"PORT":"3000"},"instructions":"# Your role: planner\nYou plan; a colleague builds. Do not change files.\n- Read the code first, then propose the smallest sound plan.\n- The builder has none of your context. Name the files, the agreed behaviour, the constraints and how to tell that it is done.\n- Put open questions to the human, not into the plan.\n- Submit the plan for approval, from plan mode or with huddle''s plan tool, and wait. Never send it to the builder yourself.\n- When the builder reports a blocker, answer it, or submit a revised plan.\nPlan briefly.\nYou may message only: @builder, @shell, @you.\n\n# The team\n- @planner: planner\n- @builder: branch login; owns src/login\n- @checker: checker\n- @writer: writer\n\n# The team''s brief\nA login page.","talksTo":["builder","shell","helper"],"forwardTo":["builder"],"role":"planner","lead":true,"prompt":"Say hello."},"agent":"scripted"}');
INSERT INTO documents VALUES('panes','2542e5ffd2','{"id":"2542e5ffd2","spec":{"name":"builder","run":"huddle-scripted-agent /sandbox/builder.json","cwd":"/sandbox/project/.huddle/worktrees/login","instructions":"# Your part\nYou work in a git worktree, on the branch login. Stay in it. Colleagues elsewhere see only what you commit.\n\n# The team\n- @planner: planner\n- @builder: branch login; owns src/login\n- @checker: checker\n- @writer: writer\n\n# The team''s brief\nA login page.","budget":{"tokens":300000,"usd":50},"worktree":{"name":"login","copy":[".env"],"setup":"true"},"owns":{"under":"/sandbox/project","paths":["src/login"]}},"agent":"scripted"}');
INSERT INTO documents VALUES('panes','130315840e','{"id":"130315840e","spec":{"name":"shell","run":"sh","cwd":"/sandbox/project","inbound":"hold","ready":"[$#] $","routeOutput":true,"instructions":"# The team\n- @planner: planner\n- @builder: branch login; owns src/login\n- @checker: checker\n- @writer: writer\n\n# The team''s brief\nA login page."},"agent":"command"}');
INSERT INTO documents VALUES('panes','e0be8e7dcc','{"id":"e0be8e7dcc","spec":{"name":"checker","run":"huddle-scripted-agent /sandbox/checker.json","cwd":"/sandbox/project","instructions":"# Your role: checker\nYou check claims against sources. You cannot change files or send messages, and you write no report.\n- huddle sends you the claims and the sources'' label. Read the sources with read_source.\n- Hand in submit_results: for each claim a status, the file, the line, an exact quotation and your reason.\n- Confirm or refute only what a passage settles. A condition that is not met yet is open: quote the condition.\n- A source that you cannot read shows nothing: the claim is open.\n\n# The team\n- @planner: planner\n- @builder: branch login; owns src/login\n- @checker: checker\n- @writer: writer\n\n# The team''s brief\nA login page.","readOnly":true,"role":"checker"},"agent":"scripted"}');
INSERT INTO documents VALUES('panes','506f62f2b9','{"id":"506f62f2b9","spec":{"name":"writer","run":"huddle-scripted-agent /sandbox/writer.json","cwd":"/sandbox/project","instructions":"# Your role: writer\nYou write the one final file of a job. huddle sends you the job once the human has named its sources.\n- Draft at once from read_source, while the checkers work. Name the sources'' label in the file.\n- Give each statement that the file relies on to propose_claims, unless it is already a claim.\n- Merge the results when they arrive. An open claim stays open: say so, and keep its condition in the source''s own words.\n- Then call request_sign_off. Only the human signs off.\n\n# The team\n- @planner: planner\n- @builder: branch login; owns src/login\n- @checker: checker\n- @writer: writer\n\n# The team''s brief\nA login page.","role":"writer"},"agent":"scripted"}');
INSERT INTO documents VALUES('charter','current','{"folder":"/sandbox/project","worktrees":{"copy":[".env"],"setup":"true"},"brief":"A login page."}');
INSERT INTO documents VALUES('accounts','e390b5dd16','{"id":"e390b5dd16","name":"planner","lowerBound":null,"since":1799543796608}');
INSERT INTO documents VALUES('composed','215893cc4a91c164323ff0ab697b4ef453c74cb6c72c9253251a8c4990525f28','"@planner the first plan"');
INSERT INTO documents VALUES('accounts','2542e5ffd2','{"id":"2542e5ffd2","name":"builder","lowerBound":"some requests were missed","since":1799543796608}');
INSERT INTO documents VALUES('reports','m3','{"kind":"progress","text":"Done: The form\nRead: notes.md\nMissing: Tests","at":1799543802742}');
INSERT INTO documents VALUES('composed','bc423d91e3725f5bfe8f846ef84ff7e9e37981fd681614fe53bb0fedb6bb2e24','"@planner the second plan"');
INSERT INTO documents VALUES('reports','m5','{"kind":"blocker","text":"No database","at":1799543809320}');
INSERT INTO documents VALUES('composed','7ab692b187034e1fe49d23b07294497bec9c1b747e96a633baa4779c0f561979','"@planner the third plan"');
INSERT INTO documents VALUES('composed','411e04bea561ade40c08fd4de4832d115566d10ffb52ad3c6094ae4f59f680c5','"@planner colours"');
INSERT INTO documents VALUES('composed','b6dbef74836baa8ed94aa7cc2c40408c601c61f7bba118d264437f47cf2844a7','"@planner colours again"');
INSERT INTO documents VALUES('composed','eee08ef43751a0dcdf711f7a6f8369ef20761bf6d327b3ee746722f2dc0826c6','"@planner more colours"');
INSERT INTO documents VALUES('composed','1f2e1040cea1c00b564e004fc6edf1b4075044fb2ede00b655d49e05a6bbcd50','"@planner recruit-one"');
INSERT INTO documents VALUES('panes','0cf92120fa','{"id":"0cf92120fa","spec":{"name":"helper","run":"huddle-scripted-agent /sandbox/helper.json","prompt":"Read the notes.","cwd":"/sandbox/project","role":"reviewer","readOnly":true,"instructions":"# Your role: reviewer\nYou review; you cannot change files or send messages.\n- Claim a review task from huddle''s task list, and read the work with huddle''s read_changes tool.\n- Look for wrong behaviour, missing tests and breaches of the team''s brief.\n- Mark the task done with your findings as its result: for each, the file, the line, what is wrong and why. Say so if you found nothing.\n\n# The team''s brief\nA login page.","openedBy":"planner"},"agent":"scripted"}');
INSERT INTO documents VALUES('accounts','0cf92120fa','{"id":"0cf92120fa","name":"helper","lowerBound":null,"since":1799543796608}');
INSERT INTO documents VALUES('panes','be449108d8','{"id":"be449108d8","spec":{"name":"coder","run":"ANTHROPIC_BASE_URL=http\\://127.0.0.1\\:38699 ANTHROPIC_AUTH_TOKEN=fake CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1 CLAUDE_CODE_MAX_RETRIES=0 claude --settings /sandbox/claude-38699.json --permission-mode manual","cwd":"/sandbox/project"},"agent":"claude","conversation":"79fa0ace-48b2-4746-88fd-d903ac22c83e"}');
INSERT INTO documents VALUES('composed','b032d32a6145db15a55cc025320c46a657aae644c02bec3ba0b7f5c711ce076d','"@coder delegate"');
INSERT INTO documents VALUES('accounts','be449108d8','{"id":"be449108d8","name":"coder","lowerBound":null,"since":1799543796608}');
INSERT INTO documents VALUES('file-histories','/sandbox/project/made','{"file":"/sandbox/project/made","editors":[{"id":"be449108d8","name":"coder","top":"/sandbox/project"}],"told":[]}');
INSERT INTO documents VALUES('panes','b3039282a7','{"id":"b3039282a7","spec":{"name":"host","run":"bash","cwd":"/sandbox/project"},"agent":"command","guest":{"id":"05bcdb2a","argv":["claude","--settings","/sandbox/claude-38699.json","--permission-mode","manual"],"cwd":"/sandbox/project"},"conversation":"cc60de6f-64a9-41fd-aa77-6370d6321874"}');
INSERT INTO documents VALUES('composed','38b0a6f558a26a7289335c564e2f84c613706263e458545eda77ce294a0cbcc8','"@host hello"');
INSERT INTO documents VALUES('accounts','b3039282a7','{"id":"b3039282a7","name":"host","lowerBound":null,"since":1799543796608}');
INSERT INTO documents VALUES('file-histories','/sandbox/project/shared.txt','{"file":"/sandbox/project/shared.txt","editors":[{"id":"e390b5dd16","name":"planner","top":"/sandbox/project"},{"id":"2542e5ffd2","name":"builder","top":"/sandbox/project/.huddle/worktrees/login"}],"told":["2542e5ffd2 e390b5dd16"]}');
INSERT INTO documents VALUES('counters','task','3');
INSERT INTO documents VALUES('tasks','1','{"details":"With rate limits.","after":[],"writes":true,"stage":"done","creator":"script","id":1,"title":"Login API","owner":{"name":"builder","isPane":true},"result":"Tests pass."}');
INSERT INTO documents VALUES('tasks','2','{"details":"","after":[1],"writes":false,"stage":"claimed","creator":"script","id":2,"title":"Review it","owner":{"name":"ci","isPane":false}}');
INSERT INTO documents VALUES('tasks','3','{"details":"","after":[2],"writes":true,"stage":"open","creator":"script","id":3,"title":"Deploy"}');
INSERT INTO documents VALUES('claims','present','{"startedAt":1799543877321,"firstClaim":1,"claims":[{"id":"c1","text":"The room is approved."},{"id":"c2","text":"The scan is signed."},{"id":"c3","text":"The budget is 900 euros."}],"states":[{"label":"s-158099","files":{"sources/notes.md":{"hash":"2afb0f16afded7dded53e29a934b527ce2f5773c0a72f1fb7bd9d587ab6fbff4"},"sources/scan.bin":{"gap":"not UTF-8 text"}}}],"results":[{"claim":"c1","checker":"checker","label":"s-158099","at":1799543882785,"status":"confirmed","source":{"file":"sources/notes.md","lines":{"first":1,"last":1},"place":"line 1","quotation":"room is approved","lookup":"found"},"reason":"It says so."},{"claim":"c2","checker":"checker","label":"s-158099","at":1799543882785,"status":"open","gap":{"file":"sources/scan.bin","cause":"not UTF-8 text"},"reason":"Unreadable."},{"claim":"c3","checker":"checker","label":"s-158099","at":1799543882785,"status":"refuted","source":{"file":"sources/notes.md","lines":{"first":2,"last":2},"place":"line 2","quotation":"budget is 500 euros","lookup":"corrected"},"reason":"It is 500."}],"settlements":[{"label":"s-158099","status":"confirmed","reason":"I saw the original.","claim":"c2","by":"ada","at":1799543888074}],"signOffs":[{"fileHash":"3bad27af5ebd80afecc0b511c04c123a515b3bc3e803eb2c2e53a9403df9f2a0","sources":{"label":"s-158099","files":{"sources/notes.md":{"hash":"2afb0f16afded7dded53e29a934b527ce2f5773c0a72f1fb7bd9d587ab6fbff4"},"sources/scan.bin":{"gap":"not UTF-8 text"}}},"findingsHash":"038777cc611d7e0c667c314842b4eb3c821ced30aa750e2db23ed8d774e6148e","by":"ada","at":1799543893795,"voided":"final.md was edited"},{"fileHash":"160baacaf55418107e9dec3f255aa6ea840558ffb95cb5dfdab637d28ebbd1b8","sources":{"label":"s-158099","files":{"sources/notes.md":{"hash":"2afb0f16afded7dded53e29a934b527ce2f5773c0a72f1fb7bd9d587ab6fbff4"},"sources/scan.bin":{"gap":"not UTF-8 text"}}},"findingsHash":"038777cc611d7e0c667c314842b4eb3c821ced30aa750e2db23ed8d774e6148e","by":"ada","at":1799543900940}],"strikes":{"c1 checker s-158099":1},"read":{"sources/notes.md":"2afb0f16afded7dded53e29a934b527ce2f5773c0a72f1fb7bd9d587ab6fbff4"},"job":{"root":"/sandbox/project","sources":["sources"],"final":"final.md","owner":"writer"}}');
INSERT INTO documents VALUES('claims-told','e0be8e7dcc','{"about":"1799543877321 final.md","told":{"label":"s-158099","items":[]}}');
INSERT INTO documents VALUES('claims-told','506f62f2b9','{"about":"1799543877321 final.md","told":{"label":"s-158099","items":["c1 confirmed","c2 confirmed","c3 refuted"]}}');
INSERT INTO documents VALUES('accounts','506f62f2b9','{"id":"506f62f2b9","name":"writer","lowerBound":null,"since":1799543796608}');
INSERT INTO documents VALUES('accounts','e0be8e7dcc','{"id":"e0be8e7dcc","name":"checker","lowerBound":null,"since":1799543796608}');
INSERT INTO documents VALUES('composed','69ad119bcf4ff1fa2eb1203975aa866f16ae87a0f88c513821edb92e7dcf4ba8','"@builder long-job"');
INSERT INTO documents VALUES('composed','17feebeeb1ecdb15060fb2ab9c98fcc903b97b56d6726427eaac08bc22b41355','"@planner watch-builder"');
INSERT INTO documents VALUES('idle-watchers','2542e5ffd2','["e390b5dd16"]');
INSERT INTO documents VALUES('composed','3435dd5f9372dea96a9b9b17f5bd8c9368306a4f49686cd4b9cd70976ecbf3e2','"@planner the first plan, revised"');
INSERT INTO documents VALUES('drafts','composer','"@builder half a thought"');
INSERT INTO messages VALUES(1,1,'script','planner','e390b5dd16','plain','delivered',0,1799543797653,'{"from":{"name":"script"},"to":{"name":"planner","pane":"e390b5dd16"},"authority":"colleague","kind":"plain","id":1,"token":"26bc05feebbe","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":1,"hop":0,"createdAt":1799543796589,"changedAt":1799543797653,"handOvers":1,"released":true,"dismissed":false}','Say hello.');
INSERT INTO messages VALUES(2,2,'you','planner','e390b5dd16','plain','delivered',0,1799543799071,'{"from":{"name":"you"},"to":{"name":"planner","pane":"e390b5dd16"},"authority":"user","kind":"plain","id":2,"token":"da50b99e3886","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":2,"hop":0,"createdAt":1799543798913,"changedAt":1799543799071,"handOvers":1,"dismissed":false}','the first plan');
INSERT INTO messages VALUES(3,3,'you','builder','2542e5ffd2','plan','delivered',0,1799543802620,'{"from":{"name":"you"},"to":{"name":"builder","pane":"2542e5ffd2"},"authority":"user","kind":"plan","approval":{"author":"planner","note":"start with the tests","now":true},"id":3,"token":"28f4f003d0ac","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":3,"hop":0,"createdAt":1799543802237,"changedAt":1799543802620,"handOvers":1,"dismissed":false}','# First plan
');
INSERT INTO messages VALUES(4,4,'you','planner','e390b5dd16','plain','delivered',0,1799543805227,'{"from":{"name":"you"},"to":{"name":"planner","pane":"e390b5dd16"},"authority":"user","kind":"plain","id":4,"token":"a849c0d10392","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":4,"hop":0,"createdAt":1799543805062,"changedAt":1799543805227,"handOvers":1,"dismissed":false}','the second plan');
INSERT INTO messages VALUES(5,5,'you','builder','2542e5ffd2','plan','delivered',0,1799543809185,'{"from":{"name":"you"},"to":{"name":"builder","pane":"2542e5ffd2"},"authority":"user","kind":"plan","approval":{"author":"planner","note":"","now":false},"id":5,"token":"ada883d08631","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":5,"hop":0,"createdAt":1799543808668,"changedAt":1799543809185,"handOvers":1,"dismissed":false}','# Second plan
Also log each attempt.
');
INSERT INTO messages VALUES(6,5,'builder','planner','e390b5dd16','plain','delivered',0,1799543809491,'{"from":{"name":"builder","pane":"2542e5ffd2"},"to":{"name":"planner","pane":"e390b5dd16"},"authority":"colleague","kind":"plain","thread":5,"hop":1,"id":6,"token":"94d5ba7f885c","status":{"state":"delivered","evidence":"the scripted agent read it"},"createdAt":1799543809404,"changedAt":1799543809491,"handOvers":1,"dismissed":false}','Blocker in plan r2, "Second plan": No database

(Written on the branch login, at commit 2df5a0d3d3, in /sandbox/project/.huddle/worktrees/login. Anything uncommitted is only in that folder.)');
INSERT INTO messages VALUES(7,7,'you','planner','e390b5dd16','plain','delivered',0,1799543811834,'{"from":{"name":"you"},"to":{"name":"planner","pane":"e390b5dd16"},"authority":"user","kind":"plain","id":7,"token":"eafc35028c49","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":7,"hop":0,"createdAt":1799543811524,"changedAt":1799543811834,"handOvers":1,"dismissed":false}','the third plan');
INSERT INTO messages VALUES(8,8,'you','planner','e390b5dd16','plain','delivered',0,1799543817863,'{"from":{"name":"you"},"to":{"name":"planner","pane":"e390b5dd16"},"authority":"user","kind":"plain","id":8,"token":"3af2e979742a","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":8,"hop":0,"createdAt":1799543817773,"changedAt":1799543817863,"handOvers":1,"dismissed":false}','colours');
INSERT INTO messages VALUES(9,9,'you','planner','e390b5dd16','plain','delivered',0,1799543823032,'{"from":{"name":"you"},"to":{"name":"planner","pane":"e390b5dd16"},"authority":"user","kind":"plain","id":9,"token":"71a459561f3e","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":9,"hop":0,"createdAt":1799543822702,"changedAt":1799543823032,"handOvers":1,"dismissed":false}','colours again');
INSERT INTO messages VALUES(10,10,'you','planner','e390b5dd16','plain','delivered',0,1799543828214,'{"from":{"name":"you"},"to":{"name":"planner","pane":"e390b5dd16"},"authority":"user","kind":"plain","id":10,"token":"3cd8119a41f6","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":10,"hop":0,"createdAt":1799543828078,"changedAt":1799543828214,"handOvers":1,"dismissed":false}','more colours');
INSERT INTO messages VALUES(11,11,'you','planner','e390b5dd16','plain','delivered',0,1799543833115,'{"from":{"name":"you"},"to":{"name":"planner","pane":"e390b5dd16"},"authority":"user","kind":"plain","id":11,"token":"aaab0da71b26","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":11,"hop":0,"createdAt":1799543833007,"changedAt":1799543833115,"handOvers":1,"dismissed":false}','recruit-one');
INSERT INTO messages VALUES(12,11,'planner','helper','0cf92120fa','plain','delivered',0,1799543834951,'{"from":{"name":"planner","pane":"e390b5dd16"},"to":{"name":"helper","pane":"0cf92120fa"},"authority":"colleague","kind":"plain","thread":11,"hop":1,"id":12,"token":"ee545fdc61c5","status":{"state":"delivered","evidence":"the scripted agent read it"},"createdAt":1799543834215,"changedAt":1799543834951,"handOvers":1,"released":true,"dismissed":false}','Read the notes.');
INSERT INTO messages VALUES(13,13,'huddle','planner','e390b5dd16','notice','delivered',0,1799543855800,'{"from":{"name":"huddle"},"to":{"name":"planner","pane":"e390b5dd16"},"authority":"colleague","kind":"notice","id":13,"token":"a3b96f6bcbbc","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":13,"hop":0,"createdAt":1799543834276,"changedAt":1799543855800,"handOvers":1,"dismissed":false}','The human started @helper.');
INSERT INTO messages VALUES(14,14,'you','coder','be449108d8','plain','delivered',0,1799543840384,'{"from":{"name":"you"},"to":{"name":"coder","pane":"be449108d8"},"authority":"user","kind":"plain","id":14,"token":"4642a43893fd","status":{"state":"delivered","evidence":"it is in Claude Code''s transcript"},"thread":14,"hop":0,"createdAt":1799543839719,"changedAt":1799543840384,"handOvers":1,"dismissed":false}','delegate');
INSERT INTO messages VALUES(15,15,'you','host','b3039282a7','plain','delivered',0,1799543852988,'{"from":{"name":"you"},"to":{"name":"host","pane":"b3039282a7"},"authority":"user","kind":"plain","id":15,"token":"b6187792b6a9","status":{"state":"delivered","evidence":"it is in Claude Code''s transcript"},"thread":15,"hop":0,"createdAt":1799543852449,"changedAt":1799543852988,"handOvers":1,"dismissed":false}','hello');
INSERT INTO messages VALUES(16,16,'script','planner','e390b5dd16','plain','delivered',0,1799543855800,'{"from":{"name":"script"},"to":{"name":"planner","pane":"e390b5dd16"},"authority":"colleague","kind":"plain","id":16,"token":"d3bfff83a055","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":16,"hop":0,"createdAt":1799543855773,"changedAt":1799543855800,"handOvers":1,"dismissed":false}','write-shared');
INSERT INTO messages VALUES(17,17,'script','builder','2542e5ffd2','plain','delivered',0,1799543857621,'{"from":{"name":"script"},"to":{"name":"builder","pane":"2542e5ffd2"},"authority":"colleague","kind":"plain","id":17,"token":"ed1d58099957","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":17,"hop":0,"createdAt":1799543857564,"changedAt":1799543857621,"handOvers":1,"dismissed":false}','write-shared');
INSERT INTO messages VALUES(18,18,'huddle','planner','e390b5dd16','plain','delivered',0,1799543857887,'{"from":{"name":"huddle"},"to":{"name":"planner","pane":"e390b5dd16"},"authority":"colleague","kind":"plain","id":18,"token":"9db16c27d0e2","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":18,"hop":0,"createdAt":1799543857716,"changedAt":1799543857887,"handOvers":1,"dismissed":false}','Collision: @planner and @builder both changed shared.txt, in the trees project and login. Undo none of the other''s work. If you will change it further, first agree who does what.');
INSERT INTO messages VALUES(19,19,'huddle','builder','2542e5ffd2','plain','delivered',0,1799543857882,'{"from":{"name":"huddle"},"to":{"name":"builder","pane":"2542e5ffd2"},"authority":"colleague","kind":"plain","id":19,"token":"e11da6925cda","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":19,"hop":0,"createdAt":1799543857716,"changedAt":1799543857882,"handOvers":1,"dismissed":false}','Collision: @planner and @builder both changed shared.txt, in the trees project and login. Undo none of the other''s work. If you will change it further, first agree who does what.');
INSERT INTO messages VALUES(20,20,'huddle','you',NULL,'plain','deferred',1,1799543857743,'{"from":{"name":"huddle"},"to":{"name":"you"},"authority":"colleague","kind":"plain","id":20,"token":"5fcd8f5eabd5","status":{"state":"deferred","reason":"unread"},"thread":20,"hop":0,"createdAt":1799543857716,"changedAt":1799543857743,"handOvers":0,"dismissed":false}','Collision: @planner and @builder both changed shared.txt, in the trees project and login.');
INSERT INTO messages VALUES(21,21,'script','builder','2542e5ffd2','plain','declined',0,1799543859715,'{"from":{"name":"script"},"to":{"name":"builder","pane":"2542e5ffd2"},"authority":"colleague","kind":"plain","id":21,"token":"9376baed9cc3","status":{"state":"declined","reason":"the receiver","detail":"not in the plan"},"thread":21,"hop":0,"createdAt":1799543859610,"changedAt":1799543859715,"handOvers":1,"dismissed":true,"noticed":true}','drop the table');
INSERT INTO messages VALUES(22,22,'script','helper','0cf92120fa','ask','delivered',0,1799543860191,'{"from":{"name":"script"},"to":{"name":"helper","pane":"0cf92120fa"},"authority":"colleague","kind":"ask","id":22,"token":"fb23b460df33","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":22,"hop":0,"createdAt":1799543860148,"changedAt":1799543860191,"handOvers":1,"dismissed":false}','what now?');
INSERT INTO messages VALUES(23,23,'script','helper','0cf92120fa','fyi','deferred',1,1799543860571,'{"from":{"name":"script"},"to":{"name":"helper","pane":"0cf92120fa"},"authority":"colleague","kind":"fyi","id":23,"token":"7a5f8c129d2b","status":{"state":"deferred","reason":"goes with the next turn"},"thread":23,"hop":0,"createdAt":1799543860570,"changedAt":1799543860571,"handOvers":0,"dismissed":false}','for later');
INSERT INTO messages VALUES(24,24,'script','nobody',NULL,'plain','undelivered',0,1799543861191,'{"from":{"name":"script"},"to":{"name":"nobody"},"authority":"colleague","kind":"plain","id":24,"token":"d90f2666141b","status":{"state":"undelivered","reason":"no such pane","detail":"the panes are @planner, @builder, @shell, @checker, @writer, @helper, @coder, @host"},"thread":24,"hop":0,"createdAt":1799543861185,"changedAt":1799543861191,"handOvers":0,"dismissed":true}','dismissed');
INSERT INTO messages VALUES(25,25,'script','nobody',NULL,'plain','undelivered',1,1799543864361,'{"from":{"name":"script"},"to":{"name":"nobody"},"authority":"colleague","kind":"plain","id":25,"token":"95e4c3283af3","status":{"state":"undelivered","reason":"no such pane","detail":"the panes are @planner, @builder, @shell, @checker, @writer, @helper, @coder, @host"},"thread":25,"hop":0,"createdAt":1799543864356,"changedAt":1799543864361,"handOvers":0,"dismissed":false}','naïve 日本語');
INSERT INTO messages VALUES(26,26,'script','builder','2542e5ffd2','plain','declined',1,1799543864898,'{"from":{"name":"script"},"to":{"name":"builder","pane":"2542e5ffd2"},"authority":"colleague","kind":"plain","id":26,"token":"02a6029ea49f","status":{"state":"declined","reason":"the receiver","detail":"not in the plan"},"thread":26,"hop":0,"createdAt":1799543864753,"changedAt":1799543864898,"handOvers":1,"dismissed":false,"noticed":true}','drop the index');
INSERT INTO messages VALUES(27,27,'script','shell','130315840e','plain','deferred',1,1799543866048,'{"from":{"name":"script"},"to":{"name":"shell","pane":"130315840e"},"authority":"colleague","kind":"plain","id":27,"token":"af7b20f86b19","status":{"state":"deferred","reason":"not safe to type","detail":"a shell is in the foreground"},"thread":27,"hop":0,"createdAt":1799543865244,"changedAt":1799543866048,"handOvers":0,"dismissed":false,"released":true}','echo released');
INSERT INTO messages VALUES(28,28,'script','builder','2542e5ffd2','plain','delivered',0,1799543868427,'{"from":{"name":"script"},"to":{"name":"builder","pane":"2542e5ffd2"},"authority":"colleague","kind":"plain","id":28,"token":"9265bdf5ba8e","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":28,"hop":0,"createdAt":1799543868377,"changedAt":1799543868427,"handOvers":1,"dismissed":false}','spend-much');
INSERT INTO messages VALUES(29,29,'script','builder','2542e5ffd2','plain','delivered',0,1799543872735,'{"from":{"name":"script"},"to":{"name":"builder","pane":"2542e5ffd2"},"authority":"colleague","kind":"plain","id":29,"token":"290cdc1fcec1","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":29,"hop":0,"createdAt":1799543869695,"changedAt":1799543872735,"handOvers":1,"dismissed":false}','over the budget');
INSERT INTO messages VALUES(30,30,'huddle','builder','2542e5ffd2','plain','delivered',0,1799543875197,'{"from":{"name":"huddle"},"to":{"name":"builder","pane":"2542e5ffd2"},"authority":"colleague","kind":"plain","id":30,"token":"6a029d7d934b","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":30,"hop":0,"createdAt":1799543875126,"changedAt":1799543875197,"handOvers":1,"dismissed":false}','Your task t1, from @script, is ready: Login API

With rate limits.

Claim it with the tasks tool, and mark it done with a result.');
INSERT INTO messages VALUES(31,31,'huddle','checker','e0be8e7dcc','plain','delivered',0,1799543877492,'{"from":{"name":"huddle"},"to":{"name":"checker","pane":"e0be8e7dcc"},"authority":"colleague","kind":"plain","id":31,"token":"e8e4b252d966","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":31,"hop":0,"createdAt":1799543877375,"changedAt":1799543877492,"handOvers":1,"dismissed":false}','The sources, at label s-158099 (read them with read_source):
- sources/notes.md
- sources/scan.bin (not UTF-8 text)
Check these, and hand in submit_results:
c1 "The room is approved."
c2 "The scan is signed."
c3 "The budget is 900 euros."');
INSERT INTO messages VALUES(32,32,'huddle','writer','506f62f2b9','plain','delivered',0,1799543877474,'{"from":{"name":"huddle"},"to":{"name":"writer","pane":"506f62f2b9"},"authority":"colleague","kind":"plain","id":32,"token":"7c0bac57d05c","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":32,"hop":0,"createdAt":1799543877382,"changedAt":1799543877474,"handOvers":1,"dismissed":false}','Write the draft now, while the checkers work.

The sources, at label s-158099 (read them with read_source):
- sources/notes.md
- sources/scan.bin (not UTF-8 text)
The final file is /sandbox/project/final.md. Only @writer may change it. It must name the label.
Claims:
c1 "The room is approved.": open (not checked yet)
c2 "The scan is signed.": open (not checked yet)
c3 "The budget is 900 euros.": open (not checked yet)');
INSERT INTO messages VALUES(33,33,'script','checker','e0be8e7dcc','plain','delivered',0,1799543882456,'{"from":{"name":"script"},"to":{"name":"checker","pane":"e0be8e7dcc"},"authority":"colleague","kind":"plain","id":33,"token":"9c5bce4feb0b","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":33,"hop":0,"createdAt":1799543882396,"changedAt":1799543882456,"handOvers":1,"dismissed":false}','check-now');
INSERT INTO messages VALUES(34,34,'huddle','writer','506f62f2b9','plain','delivered',0,1799543882971,'{"from":{"name":"huddle"},"to":{"name":"writer","pane":"506f62f2b9"},"authority":"colleague","kind":"plain","id":34,"token":"e943f1983077","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":34,"hop":0,"createdAt":1799543882825,"changedAt":1799543882971,"handOvers":1,"dismissed":false}','Every claim has its results. Merge them into the draft, keep each open point in its source''s own words, then call request_sign_off.

The sources, at label s-158099 (read them with read_source):
- sources/notes.md
- sources/scan.bin (not UTF-8 text)
The final file is /sandbox/project/final.md. Only @writer may change it. It must name the label.
Claims:
c1 "The room is approved.": confirmed
  - checker: confirmed at s-158099. sources/notes.md, line 1: "room is approved". Reason: It says so.
c2 "The scan is signed.": open
  - checker: open at s-158099. sources/scan.bin is not UTF-8 text. Reason: Unreadable.
c3 "The budget is 900 euros.": refuted
  - checker: refuted at s-158099. sources/notes.md, line 2 (place corrected): "budget is 500 euros". Reason: It is 500.');
INSERT INTO messages VALUES(35,35,'huddle','writer','506f62f2b9','plain','delivered',0,1799543888295,'{"from":{"name":"huddle"},"to":{"name":"writer","pane":"506f62f2b9"},"authority":"colleague","kind":"plain","id":35,"token":"d5de57d11462","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":35,"hop":0,"createdAt":1799543888116,"changedAt":1799543888295,"handOvers":1,"dismissed":false}','Every claim has its results. Merge them into the draft, keep each open point in its source''s own words, then call request_sign_off.

The sources, at label s-158099 (read them with read_source):
- sources/notes.md
- sources/scan.bin (not UTF-8 text)
The final file is /sandbox/project/final.md. Only @writer may change it. It must name the label.
Claims:
c1 "The room is approved.": confirmed
  - checker: confirmed at s-158099. sources/notes.md, line 1: "room is approved". Reason: It says so.
c2 "The scan is signed.": confirmed (settled)
  - Settled as confirmed by ada at s-158099. Reason: I saw the original.
  - checker: open at s-158099. sources/scan.bin is not UTF-8 text. Reason: Unreadable.
c3 "The budget is 900 euros.": refuted
  - checker: refuted at s-158099. sources/notes.md, line 2 (place corrected): "budget is 500 euros". Reason: It is 500.');
INSERT INTO messages VALUES(36,36,'you','builder','2542e5ffd2','plain','delivered',0,1799543904563,'{"from":{"name":"you"},"to":{"name":"builder","pane":"2542e5ffd2"},"authority":"user","kind":"plain","id":36,"token":"1a65aeb81db9","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":36,"hop":0,"createdAt":1799543904470,"changedAt":1799543904563,"handOvers":1,"dismissed":false}','long-job');
INSERT INTO messages VALUES(37,37,'you','planner','e390b5dd16','plain','delivered',0,1799543904912,'{"from":{"name":"you"},"to":{"name":"planner","pane":"e390b5dd16"},"authority":"user","kind":"plain","id":37,"token":"be04408dbe73","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":37,"hop":0,"createdAt":1799543904835,"changedAt":1799543904912,"handOvers":1,"dismissed":false}','watch-builder');
INSERT INTO messages VALUES(38,38,'script','shell','130315840e','plain','deferred',1,1799543906207,'{"from":{"name":"script"},"to":{"name":"shell","pane":"130315840e"},"authority":"colleague","kind":"plain","id":38,"token":"4d2557d1341d","status":{"state":"deferred","reason":"held"},"thread":38,"hop":0,"createdAt":1799543906203,"changedAt":1799543906207,"handOvers":0,"dismissed":false}','echo held');
INSERT INTO messages VALUES(39,39,'you','planner','e390b5dd16','plain','delivered',0,1799543906439,'{"from":{"name":"you"},"to":{"name":"planner","pane":"e390b5dd16"},"authority":"user","kind":"plain","id":39,"token":"09e11d9c584b","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":39,"hop":0,"createdAt":1799543906328,"changedAt":1799543906439,"handOvers":1,"dismissed":false}','the first plan, revised');
INSERT INTO message_history VALUES(1,1799543796590,'sending','');
INSERT INTO message_history VALUES(1,1799543796772,'deferred','starting');
INSERT INTO message_history VALUES(1,1799543797330,'deferred','busy');
INSERT INTO message_history VALUES(1,1799543797442,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(1,1799543797653,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(2,1799543798914,'sending','');
INSERT INTO message_history VALUES(2,1799543798921,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(2,1799543799071,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(3,1799543802237,'sending','');
INSERT INTO message_history VALUES(3,1799543802297,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(3,1799543802620,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(4,1799543805062,'sending','');
INSERT INTO message_history VALUES(4,1799543805076,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(4,1799543805227,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(5,1799543808668,'sending','');
INSERT INTO message_history VALUES(5,1799543808729,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(5,1799543809185,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(6,1799543809404,'sending','');
INSERT INTO message_history VALUES(6,1799543809416,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(6,1799543809491,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(7,1799543811524,'sending','');
INSERT INTO message_history VALUES(7,1799543811533,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(7,1799543811834,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(8,1799543817773,'sending','');
INSERT INTO message_history VALUES(8,1799543817779,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(8,1799543817863,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(9,1799543822702,'sending','');
INSERT INTO message_history VALUES(9,1799543822708,'deferred','not safe to type: you are typing there');
INSERT INTO message_history VALUES(9,1799543822963,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(9,1799543823032,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(10,1799543828078,'sending','');
INSERT INTO message_history VALUES(10,1799543828092,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(10,1799543828214,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(11,1799543833008,'sending','');
INSERT INTO message_history VALUES(11,1799543833016,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(11,1799543833115,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(12,1799543834215,'sending','');
INSERT INTO message_history VALUES(12,1799543834232,'deferred','starting');
INSERT INTO message_history VALUES(13,1799543834276,'sending','');
INSERT INTO message_history VALUES(13,1799543834291,'deferred','goes with the next turn');
INSERT INTO message_history VALUES(12,1799543834802,'deferred','busy');
INSERT INTO message_history VALUES(12,1799543834865,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(12,1799543834951,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(14,1799543839719,'sending','');
INSERT INTO message_history VALUES(14,1799543839733,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(14,1799543840384,'delivered','it is in Claude Code''s transcript');
INSERT INTO message_history VALUES(15,1799543852449,'sending','');
INSERT INTO message_history VALUES(15,1799543852452,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(15,1799543852989,'delivered','it is in Claude Code''s transcript');
INSERT INTO message_history VALUES(16,1799543855774,'sending','');
INSERT INTO message_history VALUES(13,1799543855775,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(16,1799543855775,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(13,1799543855800,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(16,1799543855800,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(17,1799543857564,'sending','');
INSERT INTO message_history VALUES(17,1799543857570,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(17,1799543857621,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(18,1799543857716,'sending','');
INSERT INTO message_history VALUES(19,1799543857716,'sending','');
INSERT INTO message_history VALUES(20,1799543857716,'sending','');
INSERT INTO message_history VALUES(18,1799543857731,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(19,1799543857732,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(20,1799543857743,'deferred','unread');
INSERT INTO message_history VALUES(19,1799543857882,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(18,1799543857888,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(21,1799543859610,'sending','');
INSERT INTO message_history VALUES(21,1799543859619,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(21,1799543859683,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(21,1799543859715,'declined','the receiver: not in the plan');
INSERT INTO message_history VALUES(22,1799543860149,'sending','');
INSERT INTO message_history VALUES(22,1799543860154,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(22,1799543860191,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(23,1799543860570,'sending','');
INSERT INTO message_history VALUES(23,1799543860571,'deferred','goes with the next turn');
INSERT INTO message_history VALUES(24,1799543861186,'sending','');
INSERT INTO message_history VALUES(24,1799543861191,'undelivered','no such pane: the panes are @planner, @builder, @shell, @checker, @writer, @helper, @coder, @host');
INSERT INTO message_history VALUES(21,1799543861944,'declined','dismissed by the human');
INSERT INTO message_history VALUES(24,1799543861944,'undelivered','dismissed by the human');
INSERT INTO message_history VALUES(25,1799543864357,'sending','');
INSERT INTO message_history VALUES(25,1799543864361,'undelivered','no such pane: the panes are @planner, @builder, @shell, @checker, @writer, @helper, @coder, @host');
INSERT INTO message_history VALUES(26,1799543864753,'sending','');
INSERT INTO message_history VALUES(26,1799543864759,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(26,1799543864828,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(26,1799543864898,'declined','the receiver: not in the plan');
INSERT INTO message_history VALUES(27,1799543865245,'sending','');
INSERT INTO message_history VALUES(27,1799543865253,'deferred','held');
INSERT INTO message_history VALUES(27,1799543866041,'deferred','released by the human');
INSERT INTO message_history VALUES(27,1799543866048,'deferred','not safe to type: a shell is in the foreground');
INSERT INTO message_history VALUES(28,1799543868377,'sending','');
INSERT INTO message_history VALUES(28,1799543868379,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(28,1799543868427,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(29,1799543869695,'sending','');
INSERT INTO message_history VALUES(29,1799543869703,'deferred','over budget: @builder has spent its 300k tok');
INSERT INTO message_history VALUES(29,1799543872577,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(29,1799543872735,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(30,1799543875126,'sending','');
INSERT INTO message_history VALUES(30,1799543875136,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(30,1799543875198,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(31,1799543877375,'sending','');
INSERT INTO message_history VALUES(32,1799543877382,'sending','');
INSERT INTO message_history VALUES(32,1799543877389,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(31,1799543877395,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(32,1799543877474,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(31,1799543877492,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(33,1799543882396,'sending','');
INSERT INTO message_history VALUES(33,1799543882402,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(33,1799543882457,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(34,1799543882825,'sending','');
INSERT INTO message_history VALUES(34,1799543882839,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(34,1799543882971,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(35,1799543888117,'sending','');
INSERT INTO message_history VALUES(35,1799543888124,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(35,1799543888295,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(36,1799543904470,'sending','');
INSERT INTO message_history VALUES(36,1799543904475,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(36,1799543904563,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(37,1799543904835,'sending','');
INSERT INTO message_history VALUES(37,1799543904840,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(37,1799543904913,'delivered','the scripted agent read it');
INSERT INTO message_history VALUES(38,1799543906204,'sending','');
INSERT INTO message_history VALUES(38,1799543906207,'deferred','held');
INSERT INTO message_history VALUES(39,1799543906328,'sending','');
INSERT INTO message_history VALUES(39,1799543906347,'deferred','in the agent''s queue');
INSERT INTO message_history VALUES(39,1799543906439,'delivered','the scripted agent read it');
INSERT INTO requests VALUES(1,'e390b5dd16','plan','answered','{"kind":"plan","title":"First plan","text":"# First plan\n","format":"markdown","choices":[{"id":"yes","label":"Yes"}],"id":1,"pane":{"id":"e390b5dd16","name":"planner"},"state":"answered","createdAt":1799543799224,"decisions":[{"answer":{"verdict":"forward","note":"The user approved your plan and handed it to @builder to build. Do not build it yourself. Stay in plan mode, and end your turn now unless something else is asked of you."},"at":1799543802236,"by":"ada","messages":[3]}],"version":1,"answer":{"verdict":"forward","note":"The user approved your plan and handed it to @builder to build. Do not build it yourself. Stay in plan mode, and end your turn now unless something else is asked of you."},"closedAt":1799543802236}');
INSERT INTO requests VALUES(2,'e390b5dd16','plan','answered','{"kind":"plan","title":"Second plan","text":"# Second plan\n","format":"markdown","choices":[{"id":"yes","label":"Yes"}],"id":2,"pane":{"id":"e390b5dd16","name":"planner"},"state":"answered","createdAt":1799543805352,"decisions":[{"answer":{"verdict":"forward","note":"The user approved your plan and handed it to @builder to build. They edited it first: `huddle plans r2` prints their text. Do not build it yourself. Stay in plan mode, and end your turn now unless something else is asked of you."},"at":1799543808667,"by":"ada","messages":[5]}],"version":2,"edit":"# Second plan\nAlso log each attempt.\n","answer":{"verdict":"forward","note":"The user approved your plan and handed it to @builder to build. They edited it first: `huddle plans r2` prints their text. Do not build it yourself. Stay in plan mode, and end your turn now unless something else is asked of you."},"closedAt":1799543808667}');
INSERT INTO requests VALUES(3,'e390b5dd16','plan','answered','{"kind":"plan","title":"Third plan","text":"# Third plan\n","format":"markdown","choices":[{"id":"yes","label":"Yes"}],"id":3,"pane":{"id":"e390b5dd16","name":"planner"},"state":"answered","createdAt":1799543811989,"decisions":[{"answer":{"verdict":"approve","choices":["yes"],"text":"# Third plan\nAlso log each attempt.\n"},"at":1799543815323,"by":"ada","messages":[]}],"version":3,"edit":"# Third plan\nAlso log each attempt.\n","answer":{"verdict":"approve","choices":["yes"],"text":"# Third plan\nAlso log each attempt.\n"},"closedAt":1799543815323}');
INSERT INTO requests VALUES(4,'e390b5dd16','question','answered','{"kind":"question","title":"Which colours?","text":"Pick some.","format":"text","choices":[{"id":"r","label":"Red"},{"id":"b","label":"Blue"}],"multiple":true,"freeText":true,"id":4,"pane":{"id":"e390b5dd16","name":"planner"},"state":"answered","createdAt":1799543817927,"decisions":[{"answer":{"verdict":"approve","choices":["r","b"]},"at":1799543820292,"by":"ada","messages":[]}],"answer":{"verdict":"approve","choices":["r","b"]},"closedAt":1799543820292}');
INSERT INTO requests VALUES(5,'e390b5dd16','question','answered','{"kind":"question","title":"Which colours?","text":"Pick some.","format":"text","choices":[{"id":"r","label":"Red"},{"id":"b","label":"Blue"}],"multiple":true,"freeText":true,"id":5,"pane":{"id":"e390b5dd16","name":"planner"},"state":"answered","createdAt":1799543823116,"decisions":[{"answer":{"verdict":"reply","text":"Green"},"at":1799543825647,"by":"ada","messages":[]}],"answer":{"verdict":"reply","text":"Green"},"closedAt":1799543825647}');
INSERT INTO requests VALUES(6,'e390b5dd16','question','answered','{"kind":"question","title":"Which colours?","text":"Pick some.","format":"text","choices":[{"id":"r","label":"Red"},{"id":"b","label":"Blue"}],"multiple":true,"freeText":true,"id":6,"pane":{"id":"e390b5dd16","name":"planner"},"state":"answered","createdAt":1799543828288,"decisions":[{"answer":{"verdict":"reject","note":"Not now"},"at":1799543830571,"by":"ada","messages":[]}],"answer":{"verdict":"reject","note":"Not now"},"closedAt":1799543830571}');
INSERT INTO requests VALUES(7,'e390b5dd16','teammate','answered','{"kind":"teammate","title":"Start @helper","text":"@helper\n  command: huddle-scripted-agent /sandbox/helper.json\n  folder: /sandbox/project\n  prompt: Read the notes.\n  role: reviewer\n  readOnly: true\n  instructions: # Your role: reviewer\n    You review; you cannot change files or send messages.\n    - Claim a review task from huddle''s task list, and read the work with huddle''s read_changes tool.\n    - Look for wrong behaviour, missing tests and breaches of the team''s brief.\n    - Mark the task done with your findings as its result: for each, the file, the line, what is wrong and why. Say so if you found nothing.\n    \n    # The team''s brief\n    A login page.\n  openedBy: planner","format":"text","choices":[{"id":"open","label":"Start it"}],"id":7,"pane":{"id":"e390b5dd16","name":"planner"},"state":"answered","createdAt":1799543833172,"decisions":[{"answer":{"verdict":"approve","choices":["open"]},"at":1799543834132,"by":"ada","messages":[]}],"answer":{"verdict":"approve","choices":["open"]},"closedAt":1799543834132}');
INSERT INTO requests VALUES(8,'be449108d8','permission','answered','{"kind":"permission","title":"Bash","text":"touch made","format":"text","choices":[{"id":"once","label":"Yes, once"},{"id":"always","label":"Yes, and allow /sandbox/project for this session, and switch to accept edits for this session"}],"asker":"general-purpose","id":8,"pane":{"id":"be449108d8","name":"coder"},"state":"answered","createdAt":1799543842157,"decisions":[{"answer":{"verdict":"approve","choices":["once"]},"at":1799543843755,"by":"ada","messages":[]}],"answer":{"verdict":"approve","choices":["once"]},"closedAt":1799543843755}');
INSERT INTO requests VALUES(9,'506f62f2b9','sign-off','answered','{"kind":"sign-off","title":"final.md","text":"# Sign off final.md\n\n## Are the sources identifiable?\n- Yes: The draft names the present label, s-158099.\n- **No**: Not available: sources/scan.bin (not UTF-8 text).\n- Yes: Every quotation was found in its source.\n\n## Are the open points kept?\n- There are none.\n\n## Claims\n- c1, **confirmed**: The room is approved.\n- c2, **confirmed (settled)**: The scan is signed.\n- c3, **refuted**: The budget is 900 euros.","format":"markdown","choices":[{"id":"sign","label":"Sign off"}],"id":9,"pane":{"id":"506f62f2b9","name":"writer"},"state":"answered","createdAt":1799543892384,"decisions":[{"answer":{"verdict":"approve","choices":["sign"]},"at":1799543893767,"by":"ada","messages":[]}],"answer":{"verdict":"approve","choices":["sign"]},"closedAt":1799543893767}');
INSERT INTO requests VALUES(10,'506f62f2b9','sign-off','answered','{"kind":"sign-off","title":"final.md","text":"# Sign off final.md\n\n## Are the sources identifiable?\n- Yes: The draft names the present label, s-158099.\n- **No**: Not available: sources/scan.bin (not UTF-8 text).\n- Yes: Every quotation was found in its source.\n\n## Are the open points kept?\n- There are none.\n\n## Claims\n- c1, **confirmed**: The room is approved.\n- c2, **confirmed (settled)**: The scan is signed.\n- c3, **refuted**: The budget is 900 euros.","format":"markdown","choices":[{"id":"sign","label":"Sign off"}],"id":10,"pane":{"id":"506f62f2b9","name":"writer"},"state":"answered","createdAt":1799543899508,"decisions":[{"answer":{"verdict":"approve","choices":["sign"]},"at":1799543900897,"by":"ada","messages":[]}],"answer":{"verdict":"approve","choices":["sign"]},"closedAt":1799543900897}');
INSERT INTO requests VALUES(11,'e390b5dd16','plan','open','{"kind":"plan","title":"First plan","text":"# First plan\n","format":"markdown","choices":[{"id":"yes","label":"Yes"}],"id":11,"pane":{"id":"e390b5dd16","name":"planner"},"state":"open","createdAt":1799543906496,"decisions":[],"version":4}');
INSERT INTO usage VALUES('e390b5dd16','1b1202b8-9940-4188-8782-7d5bb0daaea5','scripted',1799543797715,NULL,3040,0,0,0,0,0.030400000000000003);
INSERT INTO usage VALUES('e390b5dd16','1444a793-3a88-4385-bc91-560a544dda19','scripted',1799543797788,NULL,3040,13,0,0,0,0.03053);
INSERT INTO usage VALUES('e390b5dd16','bc6b298e-951c-4306-8107-247878c53eea','scripted',1799543799121,NULL,3051,0,0,0,0,0.030510000000000002);
INSERT INTO usage VALUES('2542e5ffd2','86d1517d-9807-4886-a0ae-69250acd8d7c','scripted',1799543802683,NULL,3035,0,0,0,0,0.030350000000000002);
INSERT INTO usage VALUES('e390b5dd16','1ebe4c58-5e4a-4594-9c8d-3fa49facd330','scripted',1799543805258,NULL,3063,0,0,0,0,0.03063);
INSERT INTO usage VALUES('2542e5ffd2','c53fcc1d-1ca5-4976-9f35-00f8030431a1','scripted',1799543809283,NULL,3067,0,0,0,0,0.030670000000000003);
INSERT INTO usage VALUES('e390b5dd16','3988fbf1-474a-4c29-b49a-6b8896656684','scripted',1799543809622,5,3151,0,0,0,0,0.03151);
INSERT INTO usage VALUES('e390b5dd16','7dd00156-8a6c-4c49-9a2a-f4adc9148690','scripted',1799543809704,5,3151,13,0,0,0,0.03164);
INSERT INTO usage VALUES('e390b5dd16','e9ef3e4f-5e45-42ea-ac50-67c069289098','scripted',1799543811886,NULL,3162,0,0,0,0,0.03162);
INSERT INTO usage VALUES('e390b5dd16','80e780f4-ad65-43db-a41d-4313fed65d9a','scripted',1799543817877,NULL,3171,0,0,0,0,0.03171);
INSERT INTO usage VALUES('e390b5dd16','8448491a-b535-43c0-884d-2acfd8caa304','scripted',1799543823081,NULL,3182,0,0,0,0,0.03182);
INSERT INTO usage VALUES('e390b5dd16','6f614722-758e-4850-b833-a9a791d34401','scripted',1799543828246,NULL,3193,0,0,0,0,0.03193);
INSERT INTO usage VALUES('e390b5dd16','4bfe7156-97a1-4e72-8e0c-4384233274c8','scripted',1799543833137,NULL,3204,0,0,0,0,0.032040000000000006);
INSERT INTO usage VALUES('0cf92120fa','c757caae-4338-4d3d-904f-a08f005b722b','scripted',1799543834976,11,3042,0,0,0,0,0.030420000000000003);
INSERT INTO usage VALUES('0cf92120fa','2af0d963-c914-40e8-9c7a-abc6d9724b45','scripted',1799543834999,11,3042,13,0,0,0,0.03055);
INSERT INTO usage VALUES('be449108d8','2027-01-10T01:17:20.543Z#36','claude-opus-5-6',1799543841178,NULL,1001,51,0,3000,200,0.006624);
INSERT INTO usage VALUES('be449108d8','2027-01-10T01:17:21.679Z#46','claude-opus-5-6',1799543842019,NULL,1002,52,0,3000,200,0.006648);
INSERT INTO usage VALUES('be449108d8','2027-01-10T01:17:22.073Z#51','claude-opus-5-6',1799543842316,NULL,1003,53,0,3000,200,0.006672);
INSERT INTO usage VALUES('be449108d8','2027-01-10T01:17:24.197Z#60','claude-opus-5-6',1799543844456,NULL,1004,54,0,3000,200,0.006696);
INSERT INTO usage VALUES('be449108d8','2027-01-10T01:17:24.732Z#68','claude-opus-5-6',1799543844798,NULL,1005,55,0,3000,200,0.00672);
INSERT INTO usage VALUES('b3039282a7','2027-01-10T01:17:32.892Z#35','claude-opus-5-6',1799543853136,NULL,1006,56,0,3000,200,0.0067439999999999991);
INSERT INTO usage VALUES('e390b5dd16','f7476b22-f7ea-45dd-8258-667660dc60b3','scripted',1799543855814,NULL,3288,0,0,0,0,0.03288);
INSERT INTO usage VALUES('2542e5ffd2','959a7cf1-1b7a-4e1d-874d-c1487ab7d1d8','scripted',1799543857628,NULL,3108,0,0,0,0,0.031080000000000004);
INSERT INTO usage VALUES('2542e5ffd2','a7155cb2-7a1f-4d9d-a1e4-162554f93eb5','scripted',1799543857889,NULL,3188,0,0,0,0,0.031880000000000006);
INSERT INTO usage VALUES('2542e5ffd2','6738d074-edd2-455d-a7b9-56eea3d5eb0a','scripted',1799543857897,NULL,3188,13,0,0,0,0.032010000000000004);
INSERT INTO usage VALUES('e390b5dd16','9f851613-c682-423b-acf9-b374fce6409e','scripted',1799543857901,NULL,3368,0,0,0,0,0.03368);
INSERT INTO usage VALUES('e390b5dd16','27588dbd-b88b-4cb7-9364-0ebcd1868738','scripted',1799543857954,NULL,3368,13,0,0,0,0.03381);
INSERT INTO usage VALUES('2542e5ffd2','29b8c233-cb14-4986-a0e2-5b5e203e1f0c','scripted',1799543859695,NULL,3230,0,0,0,0,0.0323);
INSERT INTO usage VALUES('0cf92120fa','968e85c7-af53-4582-8b95-799a1c0bd3aa','scripted',1799543860201,NULL,3097,0,0,0,0,0.03097);
INSERT INTO usage VALUES('0cf92120fa','2e5f4cf9-4eb2-46bf-b6d2-c72422de3fa3','scripted',1799543860218,NULL,3097,13,0,0,0,0.031100000000000003);
INSERT INTO usage VALUES('2542e5ffd2','439025ed-65fb-4648-b80f-8592805bb947','scripted',1799543864847,NULL,3271,0,0,0,0,0.03271);
INSERT INTO usage VALUES('2542e5ffd2','9ebb58ea-07f9-41f0-afe1-89f5ed565b4e','scripted',1799543868507,NULL,3311,0,0,0,0,0.03311);
INSERT INTO usage VALUES('2542e5ffd2','k1','unlisted-model',1799543868552,NULL,400000,900,300,70,50,NULL);
INSERT INTO usage VALUES('2542e5ffd2','7ee51369-a14f-4756-9e31-394054bc961a','scripted',1799543872746,NULL,3353,0,0,0,0,0.033530000000000004);
INSERT INTO usage VALUES('2542e5ffd2','4f0a0228-421e-4005-a914-1459e476c8fe','scripted',1799543872764,NULL,3353,13,0,0,0,0.03366);
INSERT INTO usage VALUES('2542e5ffd2','7aeceaba-acd1-4620-9e6d-f12b20b239df','scripted',1799543875224,NULL,3421,0,0,0,0,0.034210000000000004);
INSERT INTO usage VALUES('2542e5ffd2','2ff436d1-0a56-4a77-a358-52f1a44e02ff','scripted',1799543875247,NULL,3421,13,0,0,0,0.03434);
INSERT INTO usage VALUES('506f62f2b9','23183c44-e6d3-4616-ae66-9aee55fb4b63','scripted',1799543877518,NULL,3144,0,0,0,0,0.03144);
INSERT INTO usage VALUES('e0be8e7dcc','ca48dda5-50ca-4a5a-898f-08bbb88bff74','scripted',1799543877545,NULL,3096,0,0,0,0,0.03096);
INSERT INTO usage VALUES('506f62f2b9','094ded66-5437-41a8-bd02-e5fdad206eca','scripted',1799543877561,NULL,3144,13,0,0,0,0.03157);
INSERT INTO usage VALUES('e0be8e7dcc','f8ece72f-0a3b-4d66-b17b-5dcbdee395c1','scripted',1799543877577,NULL,3096,13,0,0,0,0.031090000000000003);
INSERT INTO usage VALUES('e0be8e7dcc','95ab4bb6-0f2d-488d-9622-f0bc3182e0e1','scripted',1799543882521,NULL,3040,0,0,0,0,0.030400000000000003);
INSERT INTO usage VALUES('506f62f2b9','5081707c-2be9-476a-80fb-557019bad96a','scripted',1799543882992,NULL,3375,0,0,0,0,0.03375);
INSERT INTO usage VALUES('506f62f2b9','c4516c48-1379-4c11-8fc2-f3d8bfbb2b6e','scripted',1799543883009,NULL,3375,13,0,0,0,0.03388);
INSERT INTO usage VALUES('506f62f2b9','857683b2-52bb-41a6-8444-01be7acc439e','scripted',1799543888344,NULL,3627,0,0,0,0,0.036270000000000004);
INSERT INTO usage VALUES('506f62f2b9','7da2b73c-2d9b-46a6-80d9-7ab7d10b52a1','scripted',1799543888402,NULL,3627,13,0,0,0,0.0364);
INSERT INTO usage VALUES('2542e5ffd2','3d9391e3-c8b9-461d-bd01-37bb1344cbc7','scripted',1799543904584,NULL,3431,0,0,0,0,0.03431);
INSERT INTO usage VALUES('e390b5dd16','9a968ce1-dba9-47c5-a72c-6f3b42858486','scripted',1799543904920,NULL,3379,0,0,0,0,0.03379);
INSERT INTO usage VALUES('e390b5dd16','5628d47e-4cfd-446c-8da1-8960ac4054dd','scripted',1799543906448,NULL,3393,0,0,0,0,0.03393);
COMMIT;
