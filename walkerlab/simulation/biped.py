"""One two-legged robot on its own ground, in a Box2D world of its own."""

from itertools import pairwise

import Box2D

from walkerlab.settings import World
from walkerlab.settings.budget import FULL_ITERATIONS
from walkerlab.settings.quantities import DT
from walkerlab.settings.world import HULL_MASS
from walkerlab.simulation.terrain import FINISH_X, START_HEIGHT, START_X, Terrain

HULL = [(x / 30, y / 30) for x, y in [(-30, 9), (6, 9), (34, 1), (34, -8), (-30, -8)]]
HULL_DENSITY, HULL_FRICTION, GROUND_FRICTION = 5.0, 0.1, 2.5
HIP_HEIGHT = -8 / 30  # above the hull's origin
SHIN_WIDTH = 0.8  # of the thigh's
HIP_RANGE, KNEE_RANGE = (-0.8, 1.1), (-1.6, -0.1)
FIRST_TILT = 0.05  # radians; the legs start at ∓ this, and each hip's zero is where it starts
ONLY_THE_GROUND = {"categoryBits": 0x20, "maskBits": 0x01}  # is what a part collides with
SNAPPING_STEPS = 10  # at first the joints pull the parts together, which needs the full solver
HULL_MARK = 2  # on the hull's body; each shin has the number of its leg


def ground_friction(grip: float) -> float:
    """Box2D takes the geometric mean of two surfaces' friction, hence the square."""
    return GROUND_FRICTION * grip**2


class Touches(Box2D.b2ContactListener):
    """The flags of the observation, with Gymnasium's fault: leaving any one edge clears a flag."""

    def __init__(self) -> None:
        super().__init__()
        self.flags = [False, False, False]  # foot 1, foot 2, and whether the hull ever touched
        self.counts = [0, 0, 0]  # of the edges and blocks that each really touches

    def BeginContact(self, contact: Box2D.b2Contact) -> None:
        if (mark := _mark(contact)) is not None:
            self.flags[mark] = True
            self.counts[mark] += 1

    def EndContact(self, contact: Box2D.b2Contact) -> None:
        if (mark := _mark(contact)) in (0, 1):
            self.flags[mark] = False
            self.counts[mark] -= 1

    # Box2D calls these for every contact at every step, and a built-in is the cheapest answer.
    PreSolve = PostSolve = staticmethod(slice)


class Biped:
    """Its attributes are named as in Gymnasium's walker, so that one reader serves for both."""

    def __init__(self, design: World, terrain: Terrain) -> None:
        self.design, self.touches = design, Touches()
        self.world = Box2D.b2World(gravity=(0, -design.gravity), contactListener=self.touches)
        friction = ground_friction(design.grip)
        self.terrain = [self.world.CreateStaticBody()]
        for block in terrain.blocks:
            self.terrain[0].CreatePolygonFixture(vertices=block, friction=friction)
        edge = Box2D.b2EdgeShape()
        fixture = Box2D.b2FixtureDef(shape=edge, friction=friction)
        points = terrain.surface.tolist()
        for edge.vertex1, edge.vertex2 in pairwise(points):
            self.terrain[0].CreateFixture(fixture)
        self.hull: Box2D.b2Body
        self.legs: list[Box2D.b2Body] = []
        self.joints: list[Box2D.b2Joint] = []
        self.steps = self.steps_on_terrain = 0
        self.push = 0.0  # newtons on the hull, forward, for as long as it is set

    def stand_up(self, nudge: float) -> None:
        """Put a new robot at the start, and push it with this many newtons for its first step."""
        for body in [self.hull, *self.legs] if self.legs else []:
            self.world.DestroyBody(body)
        thigh = self.design.thigh_length
        shin = self.design.shin_length
        width = self.design.leg_width
        top = START_HEIGHT + thigh + shin
        self.hull = self.world.CreateDynamicBody(position=(START_X, top), userData=HULL_MARK)
        density = HULL_DENSITY * self.design.hull_mass / HULL_MASS
        self.hull.CreatePolygonFixture(
            vertices=HULL, density=density, friction=HULL_FRICTION, **ONLY_THE_GROUND
        )
        self.hull.ApplyForceToCenter((nudge, 0), True)
        self.legs, self.joints = [], []
        for leg, tilt in enumerate((-FIRST_TILT, FIRST_TILT)):
            upper = self._add_segment(top - HIP_HEIGHT, thigh, width, tilt)
            self._add_joint(self.hull, HIP_HEIGHT, upper, thigh / 2, HIP_RANGE)
            lower = self._add_segment(top - HIP_HEIGHT - thigh, shin, SHIN_WIDTH * width, tilt)
            self._add_joint(upper, -thigh / 2, lower, shin / 2, KNEE_RANGE)
            lower.userData = leg
        self.touches.flags[:], self.touches.counts[:] = (False, False, False), (0, 0, 0)
        self.world.Step(DT, FULL_ITERATIONS, FULL_ITERATIONS // 3)
        self.steps = 0

    def drive(self, speeds: list[float], torques: list[float], steps: int, iterations: int) -> int:
        """Turn each motor toward a speed, with at most a torque. Returns the steps taken."""
        for joint, speed, torque in zip(self.joints, speeds, torques, strict=True):
            joint.motorSpeed, joint.maxMotorTorque = speed, torque
        if self.steps < SNAPPING_STEPS:
            iterations = FULL_ITERATIONS
        for taken in range(1, steps + 1):
            if self.push:
                self.hull.ApplyForceToCenter((self.push, 0), True)
            self.world.Step(DT, iterations, iterations // 3)
            if (
                taken == steps
                or self.touches.flags[HULL_MARK]
                or not 0 <= self.hull.position.x <= FINISH_X
            ):
                break
        self.steps += taken
        self.steps_on_terrain += taken
        return taken

    def state(self) -> tuple[float, ...]:
        """The hull's x and y, whether it has touched, and the first 14 inputs before scaling."""
        hull, (hip_1, knee_1, hip_2, knee_2) = self.hull, self.joints
        position, velocity = hull.position, hull.linearVelocity
        foot_1, foot_2, touched = self.touches.flags
        return (
            *(position.x, position.y, touched),
            *(hull.angle, hull.angularVelocity, velocity.x, velocity.y),
            *(hip_1.angle, hip_1.speed, knee_1.angle, knee_1.speed, foot_1),
            *(hip_2.angle, hip_2.speed, knee_2.angle, knee_2.speed, foot_2),
        )

    def _add_segment(self, top: float, length: float, width: float, tilt: float) -> Box2D.b2Body:
        body = self.world.CreateDynamicBody(position=(START_X, top - length / 2), angle=tilt)
        body.CreatePolygonFixture(box=(width / 2, length / 2), density=1.0, **ONLY_THE_GROUND)
        self.legs.append(body)
        return body

    def _add_joint(
        self,
        upper: Box2D.b2Body,
        place_on_upper: float,
        lower: Box2D.b2Body,
        place_on_lower: float,
        limits: tuple[float, float],
    ) -> None:
        joint = self.world.CreateRevoluteJoint(
            bodyA=upper,
            bodyB=lower,
            localAnchorA=(0, place_on_upper),
            localAnchorB=(0, place_on_lower),
            enableMotor=True,
            enableLimit=True,
            lowerAngle=limits[0],
            upperAngle=limits[1],
        )
        self.joints.append(joint)


def _mark(contact: Box2D.b2Contact) -> int | None:
    """Of the robot's part in a contact. The other body is the ground, which has none."""
    mark: int | None = contact.fixtureB.body.userData
    return contact.fixtureA.body.userData if mark is None else mark
