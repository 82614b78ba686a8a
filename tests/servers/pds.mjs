// Runs Bluesky's official PDS, with a directory of its own, on loopback.
// Usage, from the folder that holds node_modules: node pds.mjs PDS_PORT PLC_PORT
import http from "node:http";
import net from "node:net";
import { once } from "node:events";
import { pathToFileURL } from "node:url";

// The packages would listen on every interface.
const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (port, ...rest) {
  return listen.call(this, port, "127.0.0.1", ...rest.filter((each) => typeof each === "function"));
};

// Stands in for the AppView and the moderation service, which the PDS would look for online.
const stub = http.createServer((_, response) => {
  response.writeHead(501, { "content-type": "application/json" });
  response.end('{"error":"MethodNotImplemented"}');
});
await once(stub.listen(0), "listening");
const stubUrl = `http://127.0.0.1:${stub.address().port}`;

const network = "node_modules/@atproto/dev-env/dist/network-no-appview.js";
const { TestNetworkNoAppView } = await import(pathToFileURL(network));
const [pdsPort, plcPort] = process.argv.slice(2).map(Number);
await TestNetworkNoAppView.create({
  plc: { port: plcPort },
  pds: {
    port: pdsPort,
    bskyAppViewUrl: stubUrl,
    modServiceUrl: stubUrl,
    bskyAppViewCdnUrlPattern: `${stubUrl}/%s/%s/%s`,
  },
});
