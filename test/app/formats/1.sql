PRAGMA foreign_keys = OFF;
BEGIN TRANSACTION;
CREATE TABLE documents (
    collection TEXT NOT NULL, key TEXT NOT NULL, data TEXT NOT NULL,
    UNIQUE (collection, key)
  );
INSERT INTO "documents" VALUES('panes','ed36a1b20f','{"id":"ed36a1b20f","spec":{"name":"planner","run":"huddle-scripted-agent /sandbox/planner.json","cwd":"/sandbox/project"},"agent":"scripted"}');
INSERT INTO "documents" VALUES('stint','present','{"since":1798900923632,"grants":{}}');
INSERT INTO "documents" VALUES('panes','79dcfbc1be','{"id":"79dcfbc1be","spec":{"name":"builder","run":"huddle-scripted-agent /sandbox/builder.json","cwd":"/sandbox/project"},"agent":"scripted"}');
INSERT INTO "documents" VALUES('panes','6c2cbf738e','{"id":"6c2cbf738e","spec":{"name":"shell","run":"sh","cwd":"/sandbox/project"},"agent":"command"}');
INSERT INTO "documents" VALUES('view','arrangement','{"focus":"ed36a1b20f","zoomed":false,"layout":{"preset":"auto"}}');
INSERT INTO "documents" VALUES('composed','215893cc4a91c164323ff0ab697b4ef453c74cb6c72c9253251a8c4990525f28','"@planner the first plan"');
INSERT INTO "documents" VALUES('accounts','ed36a1b20f','{"id":"ed36a1b20f","name":"planner","lowerBound":null,"since":1798900923632}');
INSERT INTO "documents" VALUES('accounts','79dcfbc1be','{"id":"79dcfbc1be","name":"builder","lowerBound":null,"since":1798900923632}');
INSERT INTO "documents" VALUES('composed','bc423d91e3725f5bfe8f846ef84ff7e9e37981fd681614fe53bb0fedb6bb2e24','"@planner the second plan"');
INSERT INTO "documents" VALUES('counters','task','2');
INSERT INTO "documents" VALUES('tasks','1','{"details":"","after":[],"writes":true,"stage":"done","creator":"script","id":1,"title":"Login API","owner":{"name":"builder","isPane":true},"result":"Tests pass."}');
INSERT INTO "documents" VALUES('tasks','2','{"details":"","after":[1],"writes":true,"stage":"open","creator":"script","id":2,"title":"Review it"}');
INSERT INTO "documents" VALUES('claims','present','{"startedAt":1798900927745,"firstClaim":1,"claims":[{"id":"c1","text":"The room is approved."}],"states":[{"label":"s-d83f85","files":{"notes.md":{"hash":"4723de82ef20764a87a0c673b2307eafe7500129c6623066c22ef96483f7b934"}}}],"results":[{"claim":"c1","checker":"file:r.json","label":"s-d83f85","at":1798900927993,"status":"confirmed","source":{"file":"notes.md","lines":{"first":1,"last":1},"place":"line 1","quotation":"room is approved","lookup":"found"},"reason":"It says so."}],"settlements":[],"signOffs":[],"strikes":{},"read":{},"job":{"root":"/sandbox/project","sources":["notes.md"],"final":"report.md","owner":"you"}}');
INSERT INTO "documents" VALUES('drafts','composer','"@builder half a thought"');
CREATE TABLE message_history (
    message INTEGER NOT NULL REFERENCES messages, at INTEGER NOT NULL, state TEXT NOT NULL, reason TEXT NOT NULL
  );
INSERT INTO "message_history" VALUES(1,1798900924722,'sending','');
INSERT INTO "message_history" VALUES(1,1798900924734,'deferred','in the agent''s queue');
INSERT INTO "message_history" VALUES(1,1798900925021,'delivered','the scripted agent read it');
INSERT INTO "message_history" VALUES(2,1798900925561,'sending','');
INSERT INTO "message_history" VALUES(2,1798900925585,'deferred','in the agent''s queue');
INSERT INTO "message_history" VALUES(2,1798900925705,'delivered','the scripted agent read it');
INSERT INTO "message_history" VALUES(3,1798900925832,'sending','');
INSERT INTO "message_history" VALUES(3,1798900925835,'deferred','in the agent''s queue');
INSERT INTO "message_history" VALUES(3,1798900925908,'delivered','the scripted agent read it');
INSERT INTO "message_history" VALUES(4,1798900926273,'sending','');
INSERT INTO "message_history" VALUES(4,1798900926277,'deferred','in the agent''s queue');
INSERT INTO "message_history" VALUES(4,1798900926345,'delivered','the scripted agent read it');
INSERT INTO "message_history" VALUES(4,1798900926368,'declined','the receiver: not in the plan');
INSERT INTO "message_history" VALUES(5,1798900926617,'sending','');
INSERT INTO "message_history" VALUES(5,1798900926624,'undelivered','no such pane: the panes are @planner, @builder, @shell');
INSERT INTO "message_history" VALUES(6,1798900926822,'sending','');
INSERT INTO "message_history" VALUES(6,1798900926823,'deferred','held');
CREATE TABLE messages (
    id INTEGER PRIMARY KEY, thread INTEGER NOT NULL, sender TEXT NOT NULL, recipient TEXT NOT NULL,
    to_pane TEXT, kind TEXT NOT NULL, state TEXT NOT NULL, attention INTEGER NOT NULL,
    changed_at INTEGER NOT NULL, data TEXT NOT NULL, text TEXT NOT NULL
  );
INSERT INTO "messages" VALUES(1,1,'you','planner','ed36a1b20f','plain','delivered',0,1798900925021,'{"from":{"name":"you"},"to":{"name":"planner","pane":"ed36a1b20f"},"authority":"user","kind":"plain","id":1,"token":"13be9789169a","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":1,"hop":0,"createdAt":1798900924722,"changedAt":1798900925021,"handOvers":1,"dismissed":false}','the first plan');
INSERT INTO "messages" VALUES(2,2,'you','builder','79dcfbc1be','plan','delivered',0,1798900925705,'{"from":{"name":"you"},"to":{"name":"builder","pane":"79dcfbc1be"},"authority":"user","kind":"plan","approval":{"author":"planner","note":"","now":false},"id":2,"token":"13f2d3b01bb9","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":2,"hop":0,"createdAt":1798900925561,"changedAt":1798900925705,"handOvers":1,"dismissed":false}','# First plan');
INSERT INTO "messages" VALUES(3,3,'you','planner','ed36a1b20f','plain','delivered',0,1798900925908,'{"from":{"name":"you"},"to":{"name":"planner","pane":"ed36a1b20f"},"authority":"user","kind":"plain","id":3,"token":"71712b228dca","status":{"state":"delivered","evidence":"the scripted agent read it"},"thread":3,"hop":0,"createdAt":1798900925832,"changedAt":1798900925908,"handOvers":1,"dismissed":false}','the second plan');
INSERT INTO "messages" VALUES(4,4,'script','builder','79dcfbc1be','plain','declined',1,1798900926368,'{"from":{"name":"script"},"to":{"name":"builder","pane":"79dcfbc1be"},"authority":"colleague","kind":"plain","id":4,"token":"df65fef6afe7","status":{"state":"declined","reason":"the receiver","detail":"not in the plan"},"thread":4,"hop":0,"createdAt":1798900926273,"changedAt":1798900926368,"handOvers":1,"dismissed":false,"noticed":true}','drop the table');
INSERT INTO "messages" VALUES(5,5,'script','nobody',NULL,'plain','undelivered',1,1798900926624,'{"from":{"name":"script"},"to":{"name":"nobody"},"authority":"colleague","kind":"plain","id":5,"token":"3dcd057fb4ec","status":{"state":"undelivered","reason":"no such pane","detail":"the panes are @planner, @builder, @shell"},"thread":5,"hop":0,"createdAt":1798900926617,"changedAt":1798900926624,"handOvers":0,"dismissed":false}','naïve 日本語');
INSERT INTO "messages" VALUES(6,6,'script','shell','6c2cbf738e','plain','deferred',1,1798900926823,'{"from":{"name":"script"},"to":{"name":"shell","pane":"6c2cbf738e"},"authority":"colleague","kind":"plain","id":6,"token":"a84a40d34c8f","status":{"state":"deferred","reason":"held"},"thread":6,"hop":0,"createdAt":1798900926822,"changedAt":1798900926823,"handOvers":0,"dismissed":false}','hi');
CREATE TABLE requests (
    id INTEGER PRIMARY KEY, pane TEXT NOT NULL, kind TEXT NOT NULL, state TEXT NOT NULL, data TEXT NOT NULL
  );
INSERT INTO "requests" VALUES(1,'ed36a1b20f','plan','answered','{"kind":"plan","title":"First plan","text":"# First plan","format":"markdown","choices":[{"id":"yes","label":"Yes"}],"id":1,"pane":{"id":"ed36a1b20f","name":"planner"},"state":"answered","createdAt":1798900925092,"decisions":[{"answer":{"verdict":"forward","note":"The user approved your plan and handed it to @builder to build. Do not build it yourself. Stay in plan mode, and end your turn now unless something else is asked of you."},"at":1798900925561,"by":"you","messages":[2]}],"version":1,"answer":{"verdict":"forward","note":"The user approved your plan and handed it to @builder to build. Do not build it yourself. Stay in plan mode, and end your turn now unless something else is asked of you."},"closedAt":1798900925561}');
INSERT INTO "requests" VALUES(2,'ed36a1b20f','plan','open','{"kind":"plan","title":"Second plan","text":"# Second plan","format":"markdown","choices":[{"id":"yes","label":"Yes"}],"id":2,"pane":{"id":"ed36a1b20f","name":"planner"},"state":"open","createdAt":1798900925953,"decisions":[],"version":2}');
CREATE TABLE usage (
    pane TEXT NOT NULL, key TEXT NOT NULL, model TEXT NOT NULL, at INTEGER NOT NULL,
    thread INTEGER, input INTEGER NOT NULL, output INTEGER NOT NULL, thoughts INTEGER NOT NULL,
    cache_read INTEGER NOT NULL, cache_write INTEGER NOT NULL, cost REAL,
    PRIMARY KEY (pane, key)
  );
INSERT INTO "usage" VALUES('ed36a1b20f','1279de6b-cea8-46c8-b12a-b2bafb59ceff','scripted',1798900925072,NULL,3012,0,0,0,0,0.03012);
INSERT INTO "usage" VALUES('79dcfbc1be','0178a857-00ea-4c6f-b916-3262e1c058e5','scripted',1798900925712,NULL,3027,0,0,0,0,3.02700000000000017663e-02);
INSERT INTO "usage" VALUES('ed36a1b20f','f390a7e7-4fb6-4d19-ae59-78c4de212bc6','scripted',1798900925941,NULL,3023,0,0,0,0,3.02300000000000033961e-02);
INSERT INTO "usage" VALUES('79dcfbc1be','52cdeda9-c038-4243-a823-baccfe1f0147','scripted',1798900926355,NULL,3068,0,0,0,0,3.0680000000000002408e-02);
CREATE INDEX messages_by_state ON messages (state, id);
CREATE INDEX messages_by_thread ON messages (thread, id);
CREATE INDEX messages_by_recipient ON messages (to_pane, state, changed_at);
CREATE INDEX messages_needing_attention ON messages (state, changed_at) WHERE attention;
CREATE INDEX history_by_message ON message_history (message);
CREATE INDEX requests_by_state ON requests (state);
CREATE INDEX requests_by_kind ON requests (kind, pane);
CREATE INDEX usage_by_time ON usage (at)
  ;
COMMIT;
PRAGMA user_version = 1;
