// node geo-service.js [PORT]: a stand-in for a service that places IP addresses. It knows those ending below 240.
import http from "node:http";

const cities = ["Shanghai", "Beijing", "Shenzhen", "Chengdu"];

const server = http.createServer((request, reply) => {
  const last = Number(/^\/ip\/192\.0\.2\.(\d+)$/.exec(request.url)?.[1]);
  if (!(last < 240)) return reply.writeHead(404).end();
  reply.writeHead(200, { "content-type": "application/json" });
  reply.end(JSON.stringify({ location: { city: cities[last % cities.length] } }));
});
server.listen(Number(process.argv[2] ?? 8080), "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${server.address().port}`);
});
