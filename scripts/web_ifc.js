// Prints the volume that web-ifc builds for each product of an IFC file, as JSON.
const { IfcAPI } = require("web-ifc");

/** @type {(a: number[], b: number[], c: number[]) => number} */
const determinant = (a, b, c) =>
  a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) + a[2] * (b[0] * c[1] - b[1] * c[0]);

/** @type {(api: IfcAPI, geometry: import("web-ifc").IfcGeometry) => number} */
function volumeOf(api, geometry) {
  // Each vertex is a position and then a normal.
  const vertices = api.GetVertexArray(geometry.GetVertexData(), geometry.GetVertexDataSize());
  const corners = api.GetIndexArray(geometry.GetIndexData(), geometry.GetIndexDataSize());
  const point = (corner) => vertices.subarray(6 * corners[corner], 6 * corners[corner] + 3);
  let volume = 0;
  for (let corner = 0; corner < corners.length; corner += 3) {
    volume += determinant(point(corner), point(corner + 1), point(corner + 2)) / 6;
  }
  return volume;
}

const api = new IfcAPI();
api.Init().then(() => {
  const model = api.OpenModel(require("fs").readFileSync(process.argv[2]));
  const volumes = {};
  api.StreamAllMeshes(model, ({ expressID, geometries }) => {
    volumes[expressID] = 0;
    for (let index = 0; index < geometries.size(); index++) {
      volumes[expressID] += volumeOf(api, api.GetGeometry(model, geometries.get(index).geometryExpressID));
    }
  });
  console.log(JSON.stringify(volumes));
});
