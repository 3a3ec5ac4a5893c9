// A three.js scene with a shadow and a compute pass, which knows nothing of samegear.
// With ?mirror, one more pass comes before all the others, and shifts three.js's running numbers.
import * as THREE from "/node_modules/three/build/three.webgpu.js";

const SIZE = 48;
const { Fn, instancedArray, instanceIndex } = THREE.TSL;
const renderer = await new THREE.WebGPURenderer().init();
renderer.setSize(SIZE, SIZE);
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

const camera = new THREE.PerspectiveCamera(50, 1, 0.1, 20);
camera.position.set(0, 2, 4);
camera.lookAt(0, 0, 0);

function mirrorPass() {
  instancedArray(4, "float");
  const target = new THREE.RenderTarget(SIZE, SIZE);
  const ball = new THREE.Mesh(new THREE.SphereGeometry(1, 6, 4), new THREE.MeshNormalMaterial());
  const scene = new THREE.Scene().add(ball);
  return () => {
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    renderer.setRenderTarget(null);
  };
}

const mirror = location.search.includes("mirror") ? mirrorPass() : () => {};
const ages = instancedArray(16, "float");
const age = Fn(() => void ages.element(instanceIndex).addAssign(1))().compute(16);

const box = new THREE.Mesh(
  new THREE.BoxGeometry(),
  new THREE.MeshLambertMaterial({ color: "red" }),
);
const floor = new THREE.Mesh(new THREE.BoxGeometry(5, 0.1, 5), new THREE.MeshLambertMaterial());
const sun = new THREE.DirectionalLight("white", 2);
floor.position.y = -1;
sun.position.set(1, 4, 2);
sun.shadow.mapSize.set(32, 32);
box.castShadow = sun.castShadow = floor.receiveShadow = true;
const scene = new THREE.Scene().add(box, floor, sun);

const frames = Number(new URLSearchParams(location.search).get("frames"));
let frame = 0;
renderer.setAnimationLoop(() => {
  box.rotation.y = frame / 10;
  mirror();
  renderer.compute(age);
  renderer.render(scene, camera);
  if (++frame < frames) return;
  renderer.setAnimationLoop(null);
  renderer.backend.device.queue
    .onSubmittedWorkDone()
    .then(() => (document.body.dataset.done = "true"));
});
